// The host's warnings say nothing about members, templates, lambdas and pragmas of the device.
// flags: --extended-lambda -Xcompiler -Wall,-Wextra,-Wshadow,-Wconversion,-Werror
#include <cstdio>

namespace space {
static __device__ int neverRead;
struct Range {
  unsigned end;
  __device__ bool holds(int i, int spare) const { return i < end; }
  __device__ void nothing(int spare) {}
};
#pragma nv_diag_suppress 177
static __device__ int neverCalled() { return 1; }

#pragma nv_exec_check_disable
template <class T> __device__ T narrow(double x) {
  int unused;
  for (int x = 0; x < 1; ++x) {}
  return x;
}
}

template <class F> __global__ void apply(F f, int spare) { printf("%d\n", f(1, 2u)); }

// Nor does GCC's -Wconversion mind a change of sign.
unsigned asUnsigned(int i) { return i; }

int main() {
  apply<<<1, 1>>>([] __device__(int i, unsigned n) { return (i < n) + space::Range{n}.holds(i, 0) + space::narrow<short>(3.5); }, 0);
  return cudaDeviceSynchronize();
}
