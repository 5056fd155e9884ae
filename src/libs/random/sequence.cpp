#include "libs/random/sequence.h"

#include "libs/common/library.h"
#include "libs/random/directions.h"

#include <curand_mtgp32dc_p_11213.h>
#include <cuweft/random/distributions.h>

#include <atomic>
#include <mutex>
#include <random>

namespace cuweft::libs::random {
namespace {

using namespace __cuweft::random;
using Xorwow = curandStateXORWOW;
using Philox = curandStatePhilox4_32_10;
using Mrg = curandStateMRG32k3a;

struct Twister {
  std::mt19937 engine;
  int boxmuller_flag = 0, boxmuller_flag_double = 0;
  float boxmuller_extra = 0;
  double boxmuller_extra_double = 0;

  friend unsigned curand(Twister *state) { return state->engine(); }
};

// Fills the output, taking each number from the state that `next` gives.
template <class Next> void draw(const Request &request, void *output, Next next) {
  const auto fill = [&](auto number) {
    auto *numbers = static_cast<decltype(number(next())) *>(output);
    for (size_t i = 0; i < request.count; ++i) numbers[i] = number(next());
  };
  const auto shaped = [&]<class Real>(Real normal) {
    const Real value = Real(request.mean) + Real(request.deviation) * normal;
    return request.shape == Shape::LogNormal ? std::exp(value) : value;
  };
  const bool isDouble = request.bytesEach == sizeof(double);
  switch (request.shape) {
  case Shape::Bits: return fill([](auto *state) { return curand(state); });
  case Shape::Poisson:
    return fill([&](auto *state) { return curand_poisson(state, request.mean); });
  case Shape::Uniform:
    if (isDouble) return fill([](auto *state) { return preciseUniform(state); });
    return fill([](auto *state) { return curand_uniform(state); });
  case Shape::Normal:
  case Shape::LogNormal:
    if (isDouble) return fill([&](auto *state) { return shaped(curand_normal_double(state)); });
    return fill([&](auto *state) { return shaped(curand_normal(state)); });
  }
}

// Subsequences take turns, as a GPU's threads do. A turn is one block of the generator's words, or
// one number or pair of normal numbers if that takes more.
template <class State, size_t kSubsequences, unsigned kBlockWords = 1>
class Interleaved final : public Sequence {
public:
  explicit Interleaved(const Settings &settings) : settings_(settings) {}

  void generate(const Request &request, void *output) override {
    const std::lock_guard lock(mutex_);
    if (states_.empty()) start();
    State *last = nullptr;
    const auto endTurnIfOver = [&] {
      if (last && !isInTurn(*last, request) && ++turn_ == kSubsequences) turn_ = 0;
    };
    draw(request, output, [&] {
      endTurnIfOver();
      return last = &states_[turn_];
    });
    endTurnIfOver();
  }

private:
  static bool isInTurn(const State &state, const Request &request) {
    // Philox gives four numbers in a turn, and four doubles take two blocks.
    if constexpr (kBlockWords > 1)
      if (state.STATE || (request.bytesEach == sizeof(double) && state.ctr.x % 2)) return true;
    if (request.shape != Shape::Normal && request.shape != Shape::LogNormal) return false;
    return request.bytesEach == sizeof(double) ? state.boxmuller_flag_double : state.boxmuller_flag;
  }

  void start() {
    const uint64_t blocks = settings_.offset / kBlockWords;
    turn_ = blocks % kSubsequences;
    State state;
    curand_init(settings_.seed, 0, blocks / kSubsequences * kBlockWords, &state);
    Recurrence1 leap1;
    Recurrence2 leap2;
    leap1.square(kMrgSubsequenceScale);
    leap2.square(kMrgSubsequenceScale);
    for (size_t i = 0; i < kSubsequences; ++i) {
      states_.push_back(state);
      if (i <= turn_)
        skipahead(i < turn_ ? kBlockWords : settings_.offset % kBlockWords, &states_[i]);
      if constexpr (std::is_same_v<State, Mrg>)
        leap1.apply(state.s1), leap2.apply(state.s2);
      else
        skipahead_sequence(1, &state);
    }
  }

  const Settings settings_;
  std::mutex mutex_; // The program may move the generator to another stream.
  std::vector<State> states_;
  size_t turn_ = 0;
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

// Matsumoto and Nishimura's sequence, in its own order.
class Mt19937 final : public Sequence {
public:
  explicit Mt19937(uint64_t seed) : state_{std::mt19937(uint32_t(seed))} {}

  void generate(const Request &request, void *output) override {
    const std::lock_guard lock(mutex_);
    draw(request, output, [&] { return &state_; });
  }

private:
  std::mutex mutex_;
  Twister state_;
};

// All the points' first coordinates, then all their second ones, and so on.
template <class Word> class Quasi final : public Sequence {
public:
  Quasi(const Settings &settings, bool isScrambled)
      : dimensions_(settings.dimensions), isScrambled_(isScrambled), nextPoint_(settings.offset) {}

  void generate(const Request &request, void *output) override {
    Request part = request;
    part.count /= dimensions_;
    const Word firstPoint = nextPoint_.fetch_add(part.count);
    Sobol<Word, true> state;
    for (unsigned dimension = 0; dimension < dimensions_; ++dimension) {
      state.start(directionNumbers<Word>() + dimension * state.kBits,
                  isScrambled_ ? scramblingConstants<Word>()[dimension] : 0, firstPoint);
      draw(part, static_cast<std::byte *>(output) + dimension * part.count * part.bytesEach,
           [&] { return &state; });
    }
  }

private:
  const unsigned dimensions_;
  const bool isScrambled_;
  std::atomic<Word> nextPoint_;
};

} // namespace

std::shared_ptr<Sequence> makeSequence(const Settings &settings) {
  switch (settings.type) {
  case CURAND_RNG_PSEUDO_DEFAULT:
  case CURAND_RNG_PSEUDO_XORWOW: return std::make_shared<Interleaved<Xorwow, 4096>>(settings);
  case CURAND_RNG_PSEUDO_MRG32K3A: return std::make_shared<Interleaved<Mrg, 81920>>(settings);
  case CURAND_RNG_PSEUDO_PHILOX4_32_10:
    return std::make_shared<Interleaved<Philox, 65536, 4>>(settings);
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
