// The numbers of a generator of the host API, in the order in which it gives them out.
#pragma once

#include <cuweft/random/types.h>

#include <cstdint>
#include <memory>

namespace cuweft::libs::random {

enum class Shape { Bits, Uniform, Normal, LogNormal, Poisson };

struct Request {
  Shape shape;
  size_t count, bytesEach;
  double mean, deviation;
};

struct Settings {
  curandRngType_t type;
  curandOrdering_t ordering =
      isQuasi() ? CURAND_ORDERING_QUASI_DEFAULT : CURAND_ORDERING_PSEUDO_DEFAULT;
  uint64_t seed = 0;
  // Where a new sequence starts. As NVIDIA's does, it grows by one with each whole turn, though
  // Philox's turns are four words long.
  uint64_t offset = 0;
  size_t givenInTurn = 0;
  unsigned dimensions = 1;

  // How many numbers one state, or one quasi-random point, gives at a time.
  size_t numbersInTurn(const Request &request) const;

  bool isQuasi() const { return type >= CURAND_RNG_QUASI_DEFAULT; }
  bool isPhilox() const { return type == CURAND_RNG_PSEUDO_PHILOX4_32_10; }
  bool isTwister() const {
    return type == CURAND_RNG_PSEUDO_MTGP32 || type == CURAND_RNG_PSEUDO_MT19937;
  }
  size_t wordBytes() const { return type >= CURAND_RNG_QUASI_SOBOL64 ? 8 : 4; }
};

class Sequence {
public:
  virtual ~Sequence() = default;
  virtual void generate(const Request &request, void *output) = 0;
};

// It does its work at the first `generate`, so making one is cheap.
std::shared_ptr<Sequence> makeSequence(const Settings &settings);

} // namespace cuweft::libs::random
