// Seeded random sequences of calls on each of cuRAND's generators, on the host and on the device.
// With two arguments it tries that many sequences from that seed, on the host alone, to compare two libraries.
// flags: -lcurand
#include <curand.h>
#include <random>
#include <string>
#include <cmath>
#include <cstdio>
#include <vector>

constexpr size_t kMost = 270000;

template <class T> std::string ends(const void *all, size_t count, const char *format) {
  std::string text;
  for (const size_t i : {size_t(0), count / 2, count - 1}) {
    char digits[32];
    snprintf(digits, sizeof digits, format, ((const T *)all)[i]);
    text += digits;
  }
  return text;
}

static std::string trial(curandRngType_t type, unsigned seed, void *onDevice) {
  std::mt19937 choose(seed);
  std::vector<double> numbers(kMost);
  void *const to = onDevice ? onDevice : numbers.data();
  const bool isWide = type >= CURAND_RNG_QUASI_SOBOL64;
  curandGenerator_t g;
  (onDevice ? curandCreateGenerator : curandCreateGeneratorHost)(&g, type);
  std::string log;
  for (int step = 0; step < 12; ++step) {
    const size_t counts[] = {1, 2, 3, 4, 6, 7, 12, 30, 4098, 8191, kMost};
    // All of MT19937's parts take a second to set up.
    const size_t n = counts[choose() % (type == CURAND_RNG_PSEUDO_MT19937 ? 8 : 11)];
    const int call = choose() % 14;
    const auto ordering = curandOrdering_t(n % 2 ? CURAND_ORDERING_PSEUDO_LEGACY : CURAND_ORDERING_PSEUDO_DEFAULT);
    const int status = call < 2     ? isWide ? curandGenerateLongLong(g, (unsigned long long *)to, n) : curandGenerate(g, (unsigned *)to, n)
                       : call == 2  ? curandGenerateUniform(g, (float *)to, n)
                       : call == 3  ? curandGenerateUniformDouble(g, (double *)to, n)
                       : call == 4  ? curandGenerateNormal(g, (float *)to, n, 10, 1)
                       : call == 5  ? curandGenerateNormalDouble(g, (double *)to, n, 10, 1)
                       : call == 6  ? curandGenerateLogNormal(g, (float *)to, n, 1, 0.25)
                       : call == 7  ? curandGenerateLogNormalDouble(g, (double *)to, n, 1, 0.25)
                       : call == 8  ? curandGeneratePoisson(g, (unsigned *)to, n, seed % 2 ? 5 : 5000)
                       : call == 9  ? curandSetPseudoRandomGeneratorSeed(g, n % 3 * 0x100000007ull)
                       : call == 10 ? curandSetGeneratorOffset(g, (n - 1) * (seed % 3 ? 1 : 1000003))
                       : call == 11 ? curandSetGeneratorOrdering(g, ordering)
                       : call == 12 ? curandSetQuasiRandomGeneratorDimensions(g, 1 + n % 3)
                                    : curandGenerateSeeds(g);
    log += ' ' + std::to_string(call) + ':' + std::to_string(n) + (status ? "=" + std::to_string(status) : "");
    if (status || call >= 8) continue; // Poisson numbers differ, but must leave the generator in the same place.
    if (onDevice) cudaMemcpy(numbers.data(), onDevice, n * sizeof(double), cudaMemcpyDeviceToHost);
    const void *all = numbers.data();
    log += call < 2 ? isWide ? ends<unsigned long long>(all, n, " %llx") : ends<unsigned>(all, n, " %x")
           : call % 2 ? ends<double>(all, n, " %.2f") : ends<float>(all, n, " %.2f");
  }
  curandDestroyGenerator(g);
  return log;
}

// The last two numbers of a round of all of MT19937's parts, and two from the turn after.
static void twisterParts() {
  std::vector<unsigned> words(65536 + 2);
  curandGenerator_t g;
  curandCreateGeneratorHost(&g, CURAND_RNG_PSEUDO_MT19937);
  curandGenerate(g, words.data(), words.size());
  printf("MT19937's last part: %x %x, and its first again: %x %x\n", words[65534], words[65535], words[65536], words[65537]);
  curandDestroyGenerator(g);
}

int main(int argc, char **argv) {
  const unsigned count = argc > 2 ? atoi(argv[1]) : 6, first = argc > 2 ? atoi(argv[2]) : 0;
  void *memory = nullptr;
  if (argc <= 2) cudaMalloc(&memory, kMost * sizeof(double));
  for (const auto type : {CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_RNG_QUASI_SOBOL32,
                          CURAND_RNG_QUASI_SOBOL64, CURAND_RNG_PSEUDO_MT19937})
    for (unsigned seed = first; seed < first + (type == CURAND_RNG_PSEUDO_MT19937 ? 1 : count); ++seed) {
      const bool isOnDevice = memory && (seed % 2 == 0);
      printf("type %d on the %s:%s\n", type, isOnDevice ? "device" : "host", trial(type, seed, isOnDevice ? memory : nullptr).c_str());
    }
  if (memory) twisterParts();
}
