// Each function of a half or a bfloat16, on every input, against the rounded result in double.
#include "../support.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <class T, class Function> __global__ void evaluate(unsigned short *out) {
  const unsigned short bits = blockIdx.x * blockDim.x + threadIdx.x;
  out[bits] = bitCast<unsigned short>(Function::narrow(bitCast<T>(bits)));
}

template <class T, class Function> void compare(const char *name) {
  Buffer<unsigned short> out(65536);
  evaluate<T, Function><<<256, 256>>>(out.data);
  std::vector<unsigned short> found(65536);
  CHECK(cudaMemcpy(found.data(), out.data, 2 * found.size(), cudaMemcpyDeviceToHost));
  int misses = 0;
  printf("%s:", name);
  for (unsigned bits = 0; bits < found.size(); ++bits) {
    const double exact = Function::exact(float(bitCast<T>((unsigned short)bits)));
    const unsigned short rounded = bitCast<unsigned short>(T(exact));
    const bool agree = std::isnan(exact) ? std::isnan(float(bitCast<T>(found[bits]))) : found[bits] == rounded;
    if (!agree && ++misses <= 6) printf(" %04x gives %04x for %04x,", bits, found[bits], rounded);
  }
  printf(" %d not rounded correctly\n", misses);
}

#define FUNCTIONS(X) \
  X(rcp, 1 / x) X(sqrt, sqrt(x)) X(rsqrt, 1 / sqrt(x)) X(exp, exp(x)) X(exp2, exp2(x)) X(exp10, pow(10, x)) \
  X(log, log(x)) X(log2, log2(x)) X(log10, log10(x)) X(sin, sin(x)) X(cos, cos(x)) X(tanh, tanh(x))

#define DEFINE(name, value)                                                      \
  struct name##Function {                                                        \
    template <class T> static __device__ T narrow(T x) { return h##name(x); }    \
    static double exact(double x) { return value; }                              \
  };
FUNCTIONS(DEFINE)

int main() {
#define COMPARE(name, value)                      \
  compare<__half, name##Function>("half " #name); \
  compare<__nv_bfloat16, name##Function>("bfloat16 " #name);
  FUNCTIONS(COMPARE)
}
