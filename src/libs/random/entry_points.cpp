// The symbols of libcurand.
#include "libs/common/library.h"
#include "libs/random/directions.h"
#include "libs/random/sequence.h"

#include <utility>

struct curandGenerator_st {
  cuweft::libs::random::Settings settings;
  bool isOnHost;
  // Queued work shares it, so a change of settings makes another.
  std::shared_ptr<cuweft::libs::random::Sequence> sequence = makeSequence(settings);
  CUstream stream = nullptr;
};

namespace cuweft::libs {
const Library kLibrary = {"libcurand.so",
                          CURAND_VER_MAJOR,
                          CURAND_VER_MAJOR,
                          CURAND_STATUS_INITIALIZATION_FAILED,
                          CURAND_STATUS_ALLOCATION_FAILED,
                          CURAND_STATUS_OUT_OF_RANGE,
                          CURAND_STATUS_LAUNCH_FAILURE,
                          CURAND_STATUS_TYPE_ERROR};
} // namespace cuweft::libs

namespace cuweft::libs::random {
namespace {

using Generator = curandGenerator_st;
using cudaStream_t = CUstream;

enum class Where { Host, Device };

Generator &opened(Generator *generator) {
  return required(generator, CURAND_STATUS_NOT_INITIALIZED);
}

void getVersion(int *version) { required(version) = CURAND_VERSION; }

template <Where kWhere> void create(Generator **generator, curandRngType_t type) {
  require(generator, CURAND_STATUS_INITIALIZATION_FAILED);
  if (kWhere == Where::Device) requireContext();
  *generator = new Generator{{type}, kWhere == Where::Host};
}

void destroy(Generator *generator) { delete &opened(generator); }
void setStream(Generator *generator, CUstream stream) { opened(generator).stream = stream; }

void restart(Generator *generator) {
  Settings &settings = opened(generator).settings;
  if (settings.offset) settings.givenInTurn = settings.isPhilox() ? settings.offset % 4 : 0;
  generator->sequence = makeSequence(settings);
}

void setSeed(Generator *generator, uint64_t seed) {
  require(!opened(generator).settings.isQuasi(), CURAND_STATUS_TYPE_ERROR);
  if (std::exchange(generator->settings.seed, seed) != seed) restart(generator);
}

void setOffset(Generator *generator, uint64_t offset) {
  require(!opened(generator).settings.isTwister(), CURAND_STATUS_TYPE_ERROR);
  generator->settings.offset = offset;
  generator->settings.givenInTurn = 0;
  restart(generator);
}

void setDimensions(Generator *generator, unsigned dimensions) {
  require(opened(generator).settings.isQuasi(), CURAND_STATUS_TYPE_ERROR);
  require(dimensions >= 1 && dimensions <= kMaxDimensions);
  generator->settings.dimensions = dimensions;
  restart(generator);
}

bool takes(const Generator &generator, curandOrdering_t ordering) {
  const curandRngType_t type = generator.settings.type;
  if (generator.settings.isQuasi()) return ordering == CURAND_ORDERING_QUASI_DEFAULT;
  switch (ordering) {
  case CURAND_ORDERING_PSEUDO_DEFAULT:
  case CURAND_ORDERING_PSEUDO_LEGACY: return true;
  case CURAND_ORDERING_PSEUDO_BEST: return type != CURAND_RNG_PSEUDO_MT19937 || !generator.isOnHost;
  case CURAND_ORDERING_PSEUDO_SEEDED: return type <= CURAND_RNG_PSEUDO_XORWOW;
  case CURAND_ORDERING_PSEUDO_DYNAMIC:
    return type != CURAND_RNG_PSEUDO_MT19937 && !generator.isOnHost;
  default: return false;
  }
}

void setOrdering(Generator *generator, curandOrdering_t ordering) {
  require(takes(opened(generator), ordering));
  if (ordering == CURAND_ORDERING_PSEUDO_SEEDED) refuse("CURAND_ORDERING_PSEUDO_SEEDED");
  if (std::exchange(generator->settings.ordering, ordering) != ordering) restart(generator);
}

void check(const Request &request, const Settings &settings) {
  if (request.shape == Shape::Bits)
    require(request.bytesEach == settings.wordBytes(), CURAND_STATUS_TYPE_ERROR);
  require(settings.isPhilox() || request.count % settings.numbersInTurn(request) == 0,
          CURAND_STATUS_LENGTH_NOT_MULTIPLE);
  if (request.shape == Shape::Poisson) require(request.mean > 0 && request.mean <= 400000);
}

template <Shape kShape, class T>
void generate(Generator *generator, T *output, size_t count, double mean = 0,
              double deviation = 1) {
  const Request request = {kShape, count, sizeof(T), mean, deviation};
  Settings &settings = opened(generator).settings;
  check(request, settings);
  const size_t given = settings.givenInTurn + count, perTurn = settings.numbersInTurn(request);
  settings.offset += given / perTurn;
  settings.givenInTurn = given % perTurn;
  if (generator->isOnHost) return generator->sequence->generate(request, output);
  submit(generator->stream,
         {.regions = {{Region::Use::Write, addressOf(output), count * sizeof(T)}},
          .run = [request, sequence = generator->sequence](const LibraryDevice &device) {
            sequence->generate(request, device.data(0));
          }});
}

template <class Word, size_t kBits>
void getDirections(Word (**vectors)[kBits], curandDirectionVectorSet_t set) {
  // The scrambled set is the same: the constants do all the scrambling.
  const int plain =
      kBits == 32 ? CURAND_DIRECTION_VECTORS_32_JOEKUO6 : CURAND_DIRECTION_VECTORS_64_JOEKUO6;
  require(set == plain || set == plain + 1);
  required(vectors) = reinterpret_cast<Word(*)[kBits]>(directionNumbers<Word>());
}

template <class Word> void getScramblings(Word **constants) {
  required(constants) = scramblingConstants<Word>();
}

} // namespace

#define CUWEFT_RANDOM_CALL(...) CUWEFT_LIBRARY_CALL(curandStatus_t, __VA_ARGS__)
#include <cuweft/random/calls.def>

} // namespace cuweft::libs::random
