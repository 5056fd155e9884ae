#include "libs/fft/line.h"

#include <algorithm>
#include <bit>
#include <numbers>
#include <utility>
#include <vector>

namespace cuweft::libs::fft {
namespace {

bool hasSmallFactors(size_t length) {
  for (const size_t prime : {2, 3, 5})
    while (length % prime == 0) length /= prime;
  return length == 1;
}

// The transform of so many points. `roots` are those of unity for the whole line.
template <size_t kRadix> void butterfly(Complex (&x)[kRadix], const std::vector<Complex> &roots) {
  if constexpr (kRadix == 2) {
    x[1] = std::exchange(x[0], x[0] + x[1]) - x[1];
  } else if constexpr (kRadix == 4) {
    const Complex even = x[0] + x[2], odd = x[1] + x[3], low = x[0] - x[2], high = x[1] - x[3];
    const Complex turned(high.imag(), -high.real());
    x[0] = even + odd, x[1] = low + turned, x[2] = even - odd, x[3] = low - turned;
  } else {
    Complex sums[kRadix];
    for (size_t k = 0; k < kRadix; ++k) {
      sums[k] = x[0];
      for (size_t j = 1; j < kRadix; ++j)
        sums[k] += x[j] * roots[j * k % kRadix * (roots.size() / kRadix)];
    }
    std::ranges::copy(sums, x);
  }
}

// Splits each of `count` interleaved transforms into kRadix shorter ones. Returns their new count.
template <size_t kRadix>
size_t split(const Complex *from, Complex *to, size_t count, const std::vector<Complex> &roots) {
  const size_t step = roots.size() / kRadix;
  for (size_t start = 0; start < step; start += count)
    for (size_t which = 0; which < count; ++which) {
      Complex x[kRadix];
      for (size_t j = 0; j < kRadix; ++j) x[j] = from[start + which + j * step];
      butterfly(x, roots);
      for (size_t k = 0; k < kRadix; ++k)
        to[start * kRadix + which + k * count] = k ? x[k] * roots[start * k] : x[k];
    }
  return count * kRadix;
}

// Stockham's method, which needs no reordering at the end.
LineTransform planDirectly(size_t length) {
  std::vector<Complex> roots(length);
  for (size_t i = 0; i < length; ++i)
    roots[i] = std::polar(1.0, -2 * std::numbers::pi * double(i) / double(length));
  return [length, roots = std::move(roots)](Complex *line) {
    std::vector<Complex> spare(length);
    Complex *from = line, *to = spare.data();
    for (size_t count = 1; count < length; std::swap(from, to)) {
      const size_t left = length / count;
      const auto pass = left % 4 == 0   ? split<4>
                        : left % 2 == 0 ? split<2>
                        : left % 3 == 0 ? split<3>
                                        : split<5>;
      count = pass(from, to, count, roots);
    }
    if (from != line) std::ranges::copy(spare, line);
  };
}

// Bluestein's method: the transform is a convolution with a chirp, and that may be padded.
LineTransform planByConvolution(size_t length) {
  const size_t padded = std::bit_ceil(2 * length - 1);
  const LineTransform transform = planDirectly(padded);
  std::vector<Complex> chirp(length), filter(padded);
  for (size_t i = 0; i < length; ++i) {
    chirp[i] = std::polar(1.0, -std::numbers::pi * double(i * i % (2 * length)) / double(length));
    filter[i] = filter[(padded - i) % padded] = conj(chirp[i]) / double(padded);
  }
  transform(filter.data());

  return [=](Complex *line) {
    std::vector<Complex> work(padded);
    for (size_t i = 0; i < length; ++i) work[i] = line[i] * chirp[i];
    transform(work.data());
    for (size_t i = 0; i < padded; ++i) work[i] = conj(work[i] * filter[i]);
    transform(work.data());
    for (size_t i = 0; i < length; ++i) line[i] = conj(work[i]) * chirp[i];
  };
}

} // namespace

LineTransform planLine(size_t length) {
  return hasSmallFactors(length) ? planDirectly(length) : planByConvolution(length);
}

} // namespace cuweft::libs::fft
