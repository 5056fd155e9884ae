// cuRAND's Mersenne Twisters, as far as their values are NVIDIA's, and Sobol's later dimensions.
// flags: -lcurand
#include <curand_kernel.h>
#include <curand_mtgp32_host.h>
#include <curand_mtgp32dc_p_11213.h>
#include <set>
#include "../support.h"

__global__ void draw(Log log, curandStateMtgp32 *state) {
  RECORD(curand(state));
  RECORD(curand_uniform(state));
  RECORD(curand_uniform_double(state));
  RECORD(int(curand_normal(state) * 10));
  for (int i = 0; i < 20; ++i) curand(state);
  RECORD(curand(state));
}

static void twister(curandRngType_t type, size_t shown) {
  const size_t count = 20000;
  curandGenerator_t device, host;
  CHECK(curandCreateGenerator(&device, type) || curandCreateGeneratorHost(&host, type));
  CHECK(curandSetPseudoRandomGeneratorSeed(device, 1234) || curandSetPseudoRandomGeneratorSeed(host, 1234));
  Buffer<unsigned> whole(count);
  std::vector<unsigned> pieces(count);
  CHECK(curandGenerate(device, whole, count));
  CHECK(curandGenerate(host, pieces.data(), 5) || curandGenerate(host, &pieces[5], count - 5));
  printf("type %d: the host agrees %s, distinct %s, an offset gives %d\n", type, yesNo(pieces == whole.read()),
         yesNo(std::set<unsigned>(pieces.begin(), pieces.end()).size() > count - 5), curandSetGeneratorOffset(host, 5));
  pieces.resize(shown);
  report("  first", pieces);
  CHECK(curandDestroyGenerator(device) || curandDestroyGenerator(host));
}

int main() {
  Buffer<mtgp32_kernel_params> constants(1);
  Buffer<curandStateMtgp32> states(2);
  CHECK(curandMakeMTGP32Constants(mtgp32dc_params_fast_11213, constants));
  CHECK(curandMakeMTGP32KernelState(states, mtgp32dc_params_fast_11213, constants, 2, 0x123456789abcull));
  runLogged(draw, 1, dim3(50, 3), states);
  twister(CURAND_RNG_PSEUDO_MTGP32, 256);
  twister(CURAND_RNG_PSEUDO_MT19937, 1);

  curandDirectionVectors32_t *directions;
  CHECK(curandGetDirectionVectors32(&directions, CURAND_DIRECTION_VECTORS_32_JOEKUO6));
  const unsigned *words = directions[0];
  report("3667 dimensions", std::vector<unsigned>(words, words + 3667 * 32));
}
