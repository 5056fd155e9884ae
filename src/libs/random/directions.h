// The direction numbers and scrambling constants of Sobol sequences.
#pragma once

#include <cstddef>

namespace cuweft::libs::random {

inline constexpr unsigned kMaxDimensions = 20000;

// For each dimension, as many words as a Word has bits. Word is unsigned or unsigned long long.
template <class Word> Word *directionNumbers();
// One for each dimension.
template <class Word> Word *scramblingConstants();

} // namespace cuweft::libs::random
