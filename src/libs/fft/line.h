// The forward transform of one line of complex numbers, of any length, in O(n log n) steps.
#pragma once

#include <complex>
#include <functional>

namespace cuweft::libs::fft {

using Complex = std::complex<double>;

// Transforms a line in place. Many threads may call it at once.
using LineTransform = std::function<void(Complex *line)>;

LineTransform planLine(size_t length);

} // namespace cuweft::libs::fft
