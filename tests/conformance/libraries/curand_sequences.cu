// cuRAND's other generators and distributions, value for value: MRG32k3a, Sobol, doubles and normal numbers.
// flags: -lcurand
#include <curand_kernel.h>
#include "../support.h"

template <class State> __global__ void values(Log log) {
  State state;
  curand_init(0x123456789abcull, threadId() * 77, threadId() * 1001ull, &state);
  RECORD(curand(&state));
  RECORD(int(curand_uniform_double(&state) * 1e9));
  RECORD(int(curand_normal(&state) * 10));
  RECORD(int(curand_normal(&state) * 10));
  RECORD(int(curand_normal_double(&state) * 10));
}

template <class T> void show(const char *label, const Buffer<T> &numbers) {
  const auto all = numbers.read();
  printf("  %s %.4f %.4f %.4f\n", label, all[0], all[all.size() / 2 + 1], all.back());
}

static void run(curandRngType_t type, unsigned dimensions = 0) {
  const size_t n = 21 * 16384;
  curandGenerator_t generator;
  CHECK(curandCreateGenerator(&generator, type));
  CHECK(dimensions ? curandSetQuasiRandomGeneratorDimensions(generator, dimensions)
                   : curandSetPseudoRandomGeneratorSeed(generator, 5));
  Buffer<unsigned> bits(n);
  Buffer<float> floats(n);
  Buffer<double> doubles(n);
  printf("type %d\n", type);
  CHECK(curandSetGeneratorOffset(generator, 4101) || curandGenerate(generator, bits, n));
  report("  bits", bits.read());
  CHECK(curandSetGeneratorOffset(generator, 0) || curandGenerateUniformDouble(generator, doubles, n));
  show("uniform", doubles);
  CHECK(curandSetGeneratorOffset(generator, 0) || curandGenerateNormal(generator, floats, n, 1, 2));
  show("normal", floats);
  printf("  an odd count gives %d\n", curandGenerateNormal(generator, floats, 5, 1, 2));
  CHECK(curandDestroyGenerator(generator));
}

int main() {
  runLogged(values<curandState>, 1, 8);
  runLogged(values<curandStatePhilox4_32_10_t>, 1, 8);
  runLogged(values<curandStateMRG32k3a>, 1, 8);
  for (auto type : {CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_RNG_PSEUDO_MRG32K3A}) run(type);
  run(CURAND_RNG_QUASI_SOBOL32, 21);
}
