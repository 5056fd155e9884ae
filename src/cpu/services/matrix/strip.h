// Matrices of integers and doubles are worked on in strips: eight rows of one column, in a vector.
#pragma once

#include "cpu/services/matrix/vectorised.h"

namespace cuweft::cpu {

inline constexpr unsigned kStrip = 8;

using WordStrip = VectorOf<uint32_t, kStrip>;

} // namespace cuweft::cpu
