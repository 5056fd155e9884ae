// Half and bfloat16 on the host beside the device, their mathematics and atomics; and the floats of 8, 6 and 4 bits.
#include <cuda_bf16.h>
#include <cuda_fp4.h>
#include <cuda_fp6.h>
#include <cuda_fp8.h>
#include "../support.h"

template <class T> __host__ __device__ u64 bitsOf(T value) {
  u64 bits = 0;
  memcpy(&bits, &value, sizeof value);
  return bits;
}

#define BITS(...) out(#__VA_ARGS__, bitsOf(__VA_ARGS__))
#define EACH_MODE(name, x) BITS(name##_rn(x)), BITS(name##_rz(x)), BITS(name##_ru(x)), BITS(name##_rd(x))

#pragma nv_exec_check_disable
template <class T, class Pair, class Out> __host__ __device__ void sixteen(Out &out, float x, float y, u64 n) {
  const T a(x), b(y);
  Pair p(a, b), q(b, T(3));
  BITS(a / b), BITS(-a), BITS(__habs(a)), BITS(__hmin(a, b)), BITS(__hmin_nan(a, T(1))), BITS(__hsub_sat(a, b));
  BITS(a != b), BITS(bool(a)), BITS((signed char)a), BITS((unsigned short)a), BITS(i64(a)), BITS(u64(a));
  BITS(T(n)), BITS(T(i64(n))), BITS(T(short(n))), BITS(p * q), BITS(p != q), BITS(p < q), BITS(__hisnan2(p));
  BITS(__hmax2(p, q)), BITS(__hneu2(p, q)), BITS(__h2div(p, q)), BITS(++p), BITS(q -= p);
}

#pragma nv_exec_check_disable
template <class Out> __host__ __device__ void everywhere(Out &out, float x, float y, double z, u64 n) {
  sixteen<__half, __half2>(out, x, y, n);
  sixteen<__nv_bfloat16, __nv_bfloat162>(out, x, y, n);
  EACH_MODE(__float2half, x), EACH_MODE(__ull2half, n), EACH_MODE(__int2half, n);
  BITS(__float2bfloat16_rd(x)), BITS(__double2half(z)), BITS(__double2bfloat16(z)), BITS(__half2ll_rz(x));
  BITS(__floats2half2_rn(x, y)), BITS(__nv_bfloat16(__half(x))), BITS(__half(__nv_bfloat16(x)));
  BITS(__nv_fp8_e4m3(z)), BITS(__nv_fp8_e5m2(int(n))), BITS(int(__nv_fp8_e5m2(x))), BITS(__half(__nv_fp8_e4m3(x)));
  BITS(__nv_cvt_float_to_fp8(x, __NV_NOSAT, __NV_E4M3)), BITS(__nv_cvt_float_to_fp8(x, __NV_NOSAT, __NV_E5M2));
  BITS(__nv_cvt_halfraw2_to_fp8x2(__floats2half2_rn(x, y), __NV_SATFINITE, __NV_E5M2));
  BITS(__nv_fp8x4_e4m3(__floats2bfloat162_rn(x, y), __floats2bfloat162_rn(1, -x)));
  BITS(__nv_fp8_e8m0(x)), BITS(__nv_cvt_double_to_e8m0(z, __NV_NOSAT, cudaRoundZero)), BITS(float(__nv_fp8_e8m0(x)));
  BITS(__nv_fp6_e2m3(x)), BITS(__nv_fp6x2_e3m2(make_float2(x, y))), BITS(__nv_cvt_fp6_to_halfraw(n % 64, __NV_E3M2));
  BITS(__nv_fp4x4_e2m1(make_float4(x, y, 1, -x))), BITS(__nv_cvt_float_to_fp4(x, __NV_E2M1, cudaRoundZero));
  BITS(__nv_cvt_fp4x2_to_halfraw2(n % 256, __NV_E2M1));
}

__global__ void onDevice(Log log, const float *x, const double *z, const u64 *n) {
  auto out = [&](const char *label, u64 bits) { log.put(label, bits); };
  everywhere(out, x[threadIdx.x], x[blockIdx.x], z[threadIdx.x], n[threadIdx.x]);
}

#define VALUE(...) log.put(#__VA_ARGS__, float(__VA_ARGS__))

template <class T, class Pair> __global__ void deviceOnly(Log log, const Triple<float> *in) {
  const T a(in[threadId()].a), b(in[threadId()].b), c(in[threadId()].c);
  VALUE(hsqrt(a)), VALUE(hrcp(a)), VALUE(hrsqrt(a)), VALUE(hexp(a)), VALUE(hlog(a)), VALUE(hlog10(a));
  VALUE(hsin(__hmin(__habs(a), T(100)))), VALUE(htanh(a)), VALUE(__hfma_sat(a, b, c) + T(0)), VALUE(a * b + c);
  VALUE(__hcmadd(Pair(a, b), Pair(c, a), Pair(b, c)).x), VALUE(__hcmadd(Pair(a, b), Pair(c, a), Pair(b, c)).y);
  __shared__ Pair sums[2];
  if (threadIdx.x < 2) sums[threadIdx.x] = Pair(T(1), T(2));
  __syncthreads();
  atomicAdd(&sums[0].y, T(threadIdx.x % 3)), atomicAdd(&sums[1], Pair(T(1), T(-2)));
  __syncthreads();
  VALUE(sums[0].x), VALUE(sums[0].y), VALUE(sums[1].y);
}

int main() {
  const std::vector<float> x = edgeFloats();
  runLogged(onDevice, 40, 40, Buffer<float>(x), Buffer<double>(edgeDoubles()), Buffer<u64>(edgeLongs()));
  std::vector<std::pair<const char *, std::vector<u64>>> rows;
  for (int i = 0; i < 1600; ++i) {
    size_t row = 0;
    auto out = [&](const char *label, u64 bits) {
      if (row == rows.size()) rows.push_back({label, {}});
      rows[row++].second.push_back(bits);
    };
    everywhere(out, x[i % 40], x[i / 40], edgeDoubles()[i % 40], edgeLongs()[i % 40]);
  }
  for (const auto &[label, values] : rows) printf("host "), report(label, values);
  sweep(deviceOnly<__half, __half2>, x);
  sweep(deviceOnly<__nv_bfloat16, __nv_bfloat162>, x);
}
