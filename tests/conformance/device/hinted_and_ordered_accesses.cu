// Loads and stores with cache hints at every width, and the __nv_atomic built-ins.
#include "../support.h"

template <class T> __device__ void copyEachWay(const unsigned *in, unsigned *out) {
  const T *from = (const T *)in + threadIdx.x;
  T *to = (T *)out + threadIdx.x;
  __stwb(to, __ldca(from));
  __stcg(to + 32, __ldcg(from + 1));
  __stcs(to + 64, __ldcs(from + 2));
  __stwt(to + 96, __ldlu(from + 3));
  to[128] = __ldcv(from + 4);
  to[160] = __ldg(from + 5);
}

__global__ void hinted(const unsigned *in, unsigned *out) {
  copyEachWay<signed char>(in, out);
  copyEachWay<uchar2>(in, out + 48);
  copyEachWay<short2>(in, out + 144);
  copyEachWay<double>(in, out + 336);
  copyEachWay<int4>(in, out + 720);
}

__global__ void ordered(int *ints, long long *longs, float *sum) {
  const int t = threadIdx.x;
  __nv_atomic_fetch_add(&ints[0], t, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_fetch_sub(&ints[1], t, __NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_SYSTEM);
  __nv_atomic_fetch_min(&ints[2], 5 - t, __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_BLOCK);
  __nv_atomic_fetch_or(&ints[3], 1 << t % 20, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_CLUSTER);
  __nv_atomic_fetch_max(&longs[0], (t - 9LL) << 33, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_fetch_add(sum, 0.5f, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  int seen = __nv_atomic_load_n(&ints[4], __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE);
  for (int attempt = 0; attempt < 100; ++attempt)
    if (__nv_atomic_compare_exchange_n(&ints[4], &seen, seen + 3, false, __NV_ATOMIC_RELAXED, __NV_ATOMIC_RELAXED,
                                       __NV_THREAD_SCOPE_DEVICE))
      break;
  if (t != 0) return;
  __nv_atomic_store_n(&longs[1], -7LL, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
  ints[5] = __nv_atomic_exchange_n(&longs[1], 8LL, __NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_DEVICE);
}

int main() {
  Buffer<unsigned> in(randomWords(256, 31)), out(1488);
  hinted<<<1, 32>>>(in, out);
  report("hinted copies", out.read());
  Buffer<int> ints(6);
  Buffer<long long> longs(2);
  Buffer<float> sum(1);
  ordered<<<1, 40>>>(ints, longs, sum);
  report("ints", ints.read());
  report("longs", longs.read());
  report("sum", sum.read());
}
