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
  uint64_t seed = 0, offset = 0;
  unsigned dimensions = 1;

  bool isQuasi() const { return type >= CURAND_RNG_QUASI_DEFAULT; }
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
