// Matsumoto and Nishimura's MT19937, in cuRAND's order: 8,192 parts of the sequence, which start
// about 2^1000 apart, take turns of eight numbers.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace cuweft::libs::random {

class Twister {
public:
  static constexpr size_t kWords = 624;
  using State = std::array<uint32_t, kWords>;

  explicit Twister(uint32_t seed);
  uint32_t next();

private:
  std::vector<State> parts_; // Each is made when its first turn comes.
  State nextPart_;
  uint64_t given_ = 0;
};

} // namespace cuweft::libs::random
