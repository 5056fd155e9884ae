// Results that are whole numbers come out exactly, as programs truncate them to integers.
// expected: derived (CUDA allows an error here, and cuweft makes none)
#include "../support.h"

__global__ void countInexact(int *counts) {
  const int base = blockIdx.x + 2, exponent = threadIdx.x;
  double power = 1, factorial = 1;
  for (int i = 1; i <= exponent; ++i) power *= base, factorial *= i;
  if (power < 0x1p53) {
    atomicAdd(&counts[0], pow(double(base), exponent) != power);
    atomicAdd(&counts[1], pow(double(-base), exponent) != (exponent % 2 ? -power : power));
    atomicAdd(&counts[2], (base == 10 && log10(power) != exponent) || (base == 2 && log2(power) != exponent));
    atomicAdd(&counts[3], exponent == 3 && cbrt(power) != base);
  }
  if (power < 0x1p24) {
    atomicAdd(&counts[4], powf(base, exponent) != power);
    atomicAdd(&counts[5], (base == 10 && log10f(power) != exponent) || (base == 2 && log2f(power) != exponent));
  }
  if (exponent <= 18) atomicAdd(&counts[6], tgamma(exponent + 1.0) != factorial);
  const float zero = blockIdx.y;
  atomicAdd(&counts[7], expf(zero) + cosf(zero) + coshf(zero) + erfcf(zero) + 2 * normcdff(zero) != 5);
  atomicAdd(&counts[7], erfc(double(zero)) != 1 || erfcf(zero) != 1 || exp10f(zero) != 1);
}

int main() {
  const char *names[] = {"pow", "pow of a negative", "log10 and log2", "cbrt", "powf", "log10f and log2f", "tgamma", "at zero"};
  Buffer<int> counts(8);
  countInexact<<<300, 53>>>(counts);
  const std::vector<int> inexact = counts.read();
  for (int i = 0; i < 8; ++i) printf("%s: %d inexact\n", names[i], inexact[i]);
}
