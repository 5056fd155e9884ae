#include "libs/random/sequence.h"

#include "libs/common/library.h"
#include "libs/random/directions.h"
#include "libs/random/twister.h"

#include <curand_mtgp32dc_p_11213.h>
#include <cuweft/random/distributions.h>

#include <atomic>
#include <mutex>

namespace cuweft::libs::random {
namespace {

using namespace __cuweft::random;
using Xorwow = curandStateXORWOW;
using Philox = curandStatePhilox4_32_10;
using Mrg = curandStateMRG32k3a;

template <class State>
constexpr bool kMakesPairs = std::is_same_v<State, Xorwow> || std::is_same_v<State, Mrg>;

// One word of MT19937, which becomes a number as one of MTGP32 does.
struct Word {
  unsigned bits;

  friend unsigned curand(Word *word) { return word->bits; }
  friend double preciseUniform(Word *word) { return toDouble(word->bits); }
  friend double curand_normal_double(Word *word) { return quantile<double>(word->bits); }
  friend float curand_normal(Word *word) { return quantile<float>(word->bits); }
};

// It takes as many words as NVIDIA's does, so that the numbers after it are the same.
template <class State> unsigned poissonNumber(State *state, double mean) {
  if (mean < 2000) return poisson(toDouble(curand(state)), mean);
  return lround(mean + sqrt(mean) * curand_normal(state));
}

// Makes normal floats without touching the spare one that Poisson numbers leave in a state.
class Normals {
public:
  template <class State> float operator()(State *state) {
    if constexpr (kMakesPairs<State>) {
      hasSpare_ = !hasSpare_;
      return hasSpare_ ? (pair_ = curand_normal2(state)).x : pair_.y;
    } else {
      return curand_normal(state);
    }
  }

private:
  float2 pair_ = {};
  bool hasSpare_ = false;
};

// Calls visit(number), where number(state) makes one number of the request.
template <class Visit> void withDistribution(const Request &request, Visit visit) {
  const auto shaped = [&]<class Real>(Real normal) {
    const Real value = Real(request.mean) + Real(request.deviation) * normal;
    return request.shape == Shape::LogNormal ? std::exp(value) : value;
  };
  const bool isDouble = request.bytesEach == sizeof(double);
  switch (request.shape) {
  case Shape::Bits: return visit([](auto *state) { return curand(state); });
  case Shape::Poisson:
    return visit([&](auto *state) { return poissonNumber(state, request.mean); });
  case Shape::Uniform:
    if (isDouble) return visit([](auto *state) { return preciseUniform(state); });
    return visit([](auto *state) { return curand_uniform(state); });
  case Shape::Normal:
  case Shape::LogNormal:
    if (isDouble) return visit([&](auto *state) { return shaped(curand_normal_double(state)); });
    Normals normals;
    return visit([&](auto *state) { return shaped(normals(state)); });
  }
}

// Fills the output, taking each number from the state that `next` gives.
template <class Next> void draw(const Request &request, void *output, Next next) {
  withDistribution(request, [&](auto number) {
    auto *numbers = static_cast<decltype(number(next())) *>(output);
    for (size_t i = 0; i < request.count; ++i) numbers[i] = number(next());
  });
}

// Subsequences take turns, as a GPU's threads do. A state moves on only when its turn is over: if a
// call ends within a turn, the next one makes the whole turn in its own way, and gives the rest.
template <class State> class Interleaved final : public Sequence {
public:
  Interleaved(const Settings &settings, size_t subsequences)
      : settings_(settings), subsequences_(subsequences) {}

  void generate(const Request &request, void *output) override {
    const std::lock_guard lock(mutex_);
    if (states_.empty()) start();
    const size_t perTurn = settings_.numbersInTurn(request);
    withDistribution(request, [&](auto number) {
      auto *numbers = static_cast<decltype(number(states_.data())) *>(output);
      for (const auto *end = numbers + request.count; numbers != end;) {
        State state = states_[turn_];
        for (size_t i = 0; i < given_; ++i) number(&state);
        for (; given_ < perTurn && numbers != end; ++given_) *numbers++ = number(&state);
        if (given_ < perTurn) break;
        states_[turn_] = state;
        given_ = 0;
        if (++turn_ == subsequences_) turn_ = 0;
      }
    });
  }

private:
  void start() {
    const size_t words = settings_.numbersInTurn({Shape::Bits});
    const uint64_t turns = settings_.offset / words;
    turn_ = turns % subsequences_;
    given_ = settings_.givenInTurn;
    State state;
    curand_init(settings_.seed, 0, turns / subsequences_ * words, &state);
    Recurrence1 leap1;
    Recurrence2 leap2;
    leap1.square(kMrgSubsequenceScale);
    leap2.square(kMrgSubsequenceScale);
    for (size_t i = 0; i < subsequences_; ++i) {
      states_.push_back(state);
      if (i < turn_) skipahead(words, &states_[i]);
      if constexpr (std::is_same_v<State, Mrg>)
        leap1.apply(state.s1), leap2.apply(state.s2);
      else
        skipahead_sequence(1, &state);
    }
  }

  const Settings settings_;
  const size_t subsequences_;
  std::mutex mutex_; // The program may move the generator to another stream.
  std::vector<State> states_;
  size_t turn_ = 0, given_ = 0;
};

// States take turns of 256 numbers, as a GPU's blocks do.
class Mtgp final : public Sequence {
public:
  explicit Mtgp(uint64_t seed) : seed_(seed) {}

  void generate(const Request &request, void *output) override {
    const std::lock_guard lock(mutex_);
    for (int i = int(states_.size()); i < kStates; ++i)
      states_.push_back(seededMtgp(mtgpSets().sets[i], &mtgpSets(), i, seed_));
    draw(request, output, [&] { return &states_[given_++ / MTGPDC_FLOOR_2P % kStates]; });
  }

private:
  static constexpr int kStates = 64;

  const uint64_t seed_;
  std::mutex mutex_;
  std::vector<curandStateMtgp32> states_;
  uint64_t given_ = 0;
};

class Mt19937 final : public Sequence {
public:
  explicit Mt19937(uint64_t seed) : twister_(uint32_t(seed)) {}

  void generate(const Request &request, void *output) override {
    const std::lock_guard lock(mutex_);
    Word word = {};
    draw(request, output, [&] { return &(word = {twister_.next()}); });
  }

private:
  std::mutex mutex_;
  Twister twister_;
};

// All the points' first coordinates, then all their second ones, and so on.
template <class Bits> class Quasi final : public Sequence {
public:
  Quasi(const Settings &settings, bool isScrambled)
      : dimensions_(settings.dimensions), isScrambled_(isScrambled), nextPoint_(settings.offset) {}

  void generate(const Request &request, void *output) override {
    Request part = request;
    part.count /= dimensions_;
    const Bits firstPoint = nextPoint_.fetch_add(part.count);
    Sobol<Bits, true> state;
    for (unsigned dimension = 0; dimension < dimensions_; ++dimension) {
      state.start(directionNumbers<Bits>() + dimension * state.kBits,
                  isScrambled_ ? scramblingConstants<Bits>()[dimension] : 0, firstPoint);
      draw(part, static_cast<std::byte *>(output) + dimension * part.count * part.bytesEach,
           [&] { return &state; });
    }
  }

private:
  const unsigned dimensions_;
  const bool isScrambled_;
  std::atomic<Bits> nextPoint_;
};

} // namespace

size_t Settings::numbersInTurn(const Request &request) const {
  if (isPhilox()) return 4;
  if (isQuasi()) return dimensions;
  return !isTwister() && (request.shape == Shape::Normal || request.shape == Shape::LogNormal) ? 2
                                                                                               : 1;
}

std::shared_ptr<Sequence> makeSequence(const Settings &settings) {
  switch (settings.type) {
  case CURAND_RNG_PSEUDO_DEFAULT:
  case CURAND_RNG_PSEUDO_XORWOW: return std::make_shared<Interleaved<Xorwow>>(settings, 4096);
  case CURAND_RNG_PSEUDO_MRG32K3A:
    return std::make_shared<Interleaved<Mrg>>(
        settings, settings.ordering == CURAND_ORDERING_PSEUDO_LEGACY ? 4096 : 81920);
  case CURAND_RNG_PSEUDO_PHILOX4_32_10:
    return std::make_shared<Interleaved<Philox>>(settings, 65536);
  case CURAND_RNG_QUASI_DEFAULT:
  case CURAND_RNG_QUASI_SOBOL32:
  case CURAND_RNG_QUASI_SCRAMBLED_SOBOL32:
    return std::make_shared<Quasi<unsigned>>(settings,
                                             settings.type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL32);
  case CURAND_RNG_QUASI_SOBOL64:
  case CURAND_RNG_QUASI_SCRAMBLED_SOBOL64:
    return std::make_shared<Quasi<unsigned long long>>(
        settings, settings.type == CURAND_RNG_QUASI_SCRAMBLED_SOBOL64);
  case CURAND_RNG_PSEUDO_MTGP32: return std::make_shared<Mtgp>(settings.seed);
  case CURAND_RNG_PSEUDO_MT19937: return std::make_shared<Mt19937>(settings.seed);
  case CURAND_RNG_TEST: break;
  }
  fail(CURAND_STATUS_TYPE_ERROR);
}

} // namespace cuweft::libs::random
