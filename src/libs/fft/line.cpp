#include "libs/fft/line.h"

#include <kissfft/kissfft.hh>

#include <bit>
#include <numbers>

namespace cuweft::libs::fft {
namespace {

// KISS FFT takes a time in proportion to each other prime factor, and is not reentrant with one.
bool suitsKiss(size_t length) {
  for (const size_t prime : {2, 3, 5})
    while (length % prime == 0) length /= prime;
  return length == 1;
}

LineTransform planDirectly(size_t length) {
  return [length, kiss = kissfft<double>(length, false)](Complex *line) {
    const std::vector<Complex> input(line, line + length);
    kiss.transform(input.data(), line);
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
  if (length == 1) return [](Complex *) {};
  return suitsKiss(length) ? planDirectly(length) : planByConvolution(length);
}

} // namespace cuweft::libs::fft
