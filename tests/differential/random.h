// Choices that depend on the seed alone, with any standard library.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace cuweft::differential {

class Random {
public:
  explicit Random(uint64_t seed) : state(seed) {}

  // SplitMix64.
  uint64_t next() {
    uint64_t bits = state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  }

  int64_t below(uint64_t limit) { return next() % limit; }
  int64_t between(int64_t low, int64_t high) { return low + below(high - low + 1); }
  bool oneIn(unsigned count) { return below(count) == 0; }

  template <class Range> auto pick(const Range &choices) {
    return std::begin(choices)[below(std::size(choices))];
  }
  template <class T> T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

private:
  uint64_t state;
};

} // namespace cuweft::differential
