#include "libs/random/directions.h"

#include <boost/random/sobol.hpp>
#include <cuweft/random/generators.h>

#include <bit>
#include <cstdint>
#include <vector>

namespace cuweft::libs::random {
namespace {

// Joe and Kuo's initial numbers, from the second dimension on.
using Published = boost::random::default_sobol_table;

uint64_t arbitraryBits(unsigned dimension, unsigned index) {
  const uint4 bits = __cuweft::random::philox({dimension, index}, {});
  return uint64_t(bits.x) << 32 | bits.y;
}

// Polynomials over GF(2) are bit masks.
int degreeOf(unsigned polynomial) { return std::bit_width(polynomial) - 1; }

bool powerOfXIsOne(unsigned exponent, unsigned modulus) {
  const int degree = degreeOf(modulus);
  const auto timesX = [&](unsigned a) { return a << 1 ^ (a >> (degree - 1) ? modulus : 0); };
  unsigned power = 1;
  for (int bit = degreeOf(exponent); bit >= 0; --bit) {
    unsigned square = 0;
    for (int i = degree - 1; i >= 0; --i) square = timesX(square) ^ (power >> i & 1 ? power : 0);
    power = exponent >> bit & 1 ? timesX(square) : square;
  }
  return power == 1;
}

// Whether the powers of x are all of the non-zero residues.
bool isPrimitive(unsigned polynomial) {
  const unsigned order = (1u << degreeOf(polynomial)) - 1;
  if (std::popcount(polynomial) % 2 == 0) return order == 1; // It has the factor x + 1.
  if (!powerOfXIsOne(order, polynomial)) return false;
  unsigned rest = order;
  for (unsigned prime = 3; rest > 1; prime += 2) {
    if (prime * prime > rest) prime = rest;
    if (rest % prime == 0 && powerOfXIsOne(order / prime, polynomial)) return false;
    while (rest % prime == 0) rest /= prime;
  }
  return true;
}

template <class Word> std::vector<Word> makeDirections() {
  constexpr int kBits = 8 * sizeof(Word);
  std::vector<Word> all(kMaxDimensions * kBits);
  for (int bit = 0; bit < kBits; ++bit) all[bit] = Word(1) << (kBits - 1 - bit);

  unsigned polynomial = 1;
  for (unsigned dimension = 1; dimension < kMaxDimensions; ++dimension) {
    do polynomial += 2;
    while (!isPrimitive(polynomial));
    const int degree = degreeOf(polynomial);
    Word *directions = &all[dimension * kBits];
    // Any odd numbers make a Sobol sequence. Joe and Kuo's make the best pairs of dimensions.
    for (int bit = 0; bit < degree; ++bit)
      directions[bit] =
          Word(dimension < Published::max_dimension ? Published::minit(dimension - 1, bit)
                                                    : arbitraryBits(dimension, bit + 1) | 1)
          << (kBits - 1 - bit);
    for (int bit = degree; bit < kBits; ++bit) {
      directions[bit] = directions[bit - degree] >> degree;
      for (int back = 1; back <= degree; ++back)
        if (polynomial >> (degree - back) & 1) directions[bit] ^= directions[bit - back];
    }
  }
  return all;
}

template <class Word> std::vector<Word> makeScramblings() {
  std::vector<Word> all(kMaxDimensions);
  for (unsigned dimension = 0; dimension < kMaxDimensions; ++dimension)
    all[dimension] = Word(arbitraryBits(dimension, 0));
  return all;
}

} // namespace

// Queued work may read them while the program exits.
template <class Word> Word *directionNumbers() {
  static auto *const numbers = new std::vector(makeDirections<Word>());
  return numbers->data();
}

template <class Word> Word *scramblingConstants() {
  static auto *const constants = new std::vector(makeScramblings<Word>());
  return constants->data();
}

template unsigned *directionNumbers();
template unsigned long long *directionNumbers();
template unsigned *scramblingConstants();
template unsigned long long *scramblingConstants();

} // namespace cuweft::libs::random
