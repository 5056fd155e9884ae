#include "libs/fft/transform.h"

#include <cuweft/float/format.h>

#include <algorithm>

namespace cuweft::libs::fft {
namespace {

// Calls visit(index, line) for each of `count` lines, with room for the line, on all cores.
template <class Visit>
void forEachLine(const LibraryDevice &device, size_t count, size_t length, const Visit &visit) {
  constexpr size_t kElementsInPiece = 16384;
  const size_t linesInPiece = std::max<size_t>(kElementsInPiece / length, 1);
  device.inParallel((count + linesInPiece - 1) / linesInPiece, [&](size_t piece) {
    std::vector<Complex> line(length);
    for (size_t i = piece * linesInPiece; i < std::min(count, (piece + 1) * linesInPiece); ++i)
      visit(i, line.data());
  });
}

template <class Format> struct Narrow {
  uint16_t bits;

  Narrow(double value = 0) : bits(Format::encode(value)) {}
  operator double() const { return Format::decode(bits); }
};

// Calls visit(column, parts), where parts points to an element's real and imaginary parts.
template <class Visit>
void forEachIn(const Array &array, std::byte *data, size_t row, const Visit &visit) {
  const size_t step = array.layout.stride * array.elementBytes();
  std::byte *element = data + array.offsetOf(row, 0);
  const auto visitAs = [&]<class Part>(Part) {
    for (size_t column = 0; column < array.sizes[2]; ++column, element += step)
      visit(column, reinterpret_cast<Part *>(element));
  };
  switch (array.part->code) {
  case CUDA_R_32F: return visitAs(0.0F);
  case CUDA_R_64F: return visitAs(0.0);
  case CUDA_R_16F: return visitAs(Narrow<__cuweft::HalfFormat>());
  default: return visitAs(Narrow<__cuweft::Bfloat16Format>());
  }
}

void store(const Array &array, std::byte *data, size_t row, const Complex *line, double sign) {
  forEachIn(array, data, row, [&](size_t column, auto *parts) {
    parts[0] = line[column].real();
    if (!array.isReal) parts[1] = sign * line[column].imag();
  });
}

// Even real numbers must be aligned as complex ones are.
Region regionOf(const Operand &operand, Region::Use use) {
  const auto &[array, start] = operand;
  require(start % (2 * array.part->bytes) == 0);
  return {.use = use,
          .start = start,
          .rowBytes = array.extent(),
          .isPartial = array.extent() != array.count() * array.elementBytes()};
}

// A GPU has kernels that need no work area for short lengths whose prime factors are small.
bool needsWorkArea(size_t length, cudaDataType part) {
  constexpr size_t kLargestFactor = 127;
  if (length >= (part == CUDA_R_64F ? 8192 : 32768)) return true;
  for (size_t factor = 2; factor <= kLargestFactor; ++factor)
    while (length % factor == 0) length /= factor;
  return length > 1;
}

} // namespace

size_t Description::workBytes() const {
  if (std::ranges::none_of(sizes, [&](size_t length) { return needsWorkArea(length, part); }))
    return 0;
  return batches * sizes[0] * sizes[1] * (isReal() ? sizes[2] / 2 + 1 : sizes[2]) * 2 *
         elementType(part).bytes;
}

size_t Array::offsetOf(size_t row, size_t column) const {
  const size_t plane = row / sizes[1],
               inSignal = plane % sizes[0] * layout.embedding[1] + row % sizes[1];
  return elementBytes() * (plane / sizes[0] * layout.distance +
                           (inSignal * layout.embedding[2] + column) * layout.stride);
}

Transform::Transform(const Description &description)
    : description_(description), hasRealInput_(type() == CUFFT_R2C || type() == CUFFT_D2Z),
      hasRealOutput_(type() == CUFFT_C2R || type() == CUFFT_Z2D) {
  std::ranges::transform(description.sizes, lines_.begin(), planLine);
}

// Half of a real signal's spectrum mirrors the other half, and is not stored.
size_t Transform::keptColumns() const {
  return hasRealInput_ || hasRealOutput_ ? description_.sizes[2] / 2 + 1 : description_.sizes[2];
}

Array Transform::arrayOf(const std::optional<Layout> &layout, bool isReal, bool isInPlace) const {
  Sizes sizes = description_.sizes;
  if (!isReal) sizes[2] = keptColumns();
  // In place, each real row is padded to the size of its spectrum.
  const Sizes packed = {sizes[0], sizes[1], isReal && isInPlace ? 2 * keptColumns() : sizes[2]};
  return {layout.value_or(Layout{packed, 1, packed[0] * packed[1] * packed[2]}), sizes,
          description_.batches, isReal, &elementType(description_.part)};
}

void Transform::transformColumns(const LibraryDevice &device, std::vector<Complex> &signals,
                                 int axis) const {
  const size_t length = description_.sizes[axis];
  const size_t step = keptColumns() * (axis == 0 ? description_.sizes[1] : 1);
  if (length == 1) return;
  forEachLine(device, signals.size() / length, length, [&](size_t index, Complex *line) {
    Complex *first = &signals[index / step * step * length + index % step];
    for (size_t i = 0; i < length; ++i) line[i] = first[i * step];
    lines_[axis](line);
    for (size_t i = 0; i < length; ++i) first[i * step] = line[i];
  });
}

// All of the input is read before any output is written, so the two may overlap. An inverse
// transform is a forward one between two conjugations.
void Transform::run(const LibraryDevice &device, const Array &input, const Array &output,
                    bool isInverse, bool overwritesInput) const {
  const size_t length = description_.sizes[2], kept = keptColumns();
  const double sign = isInverse ? -1 : 1;
  std::vector<Complex> signals(input.rows() * kept);

  forEachLine(device, input.rows(), length, [&](size_t row, Complex *line) {
    forEachIn(input, device.data(0), row, [&](size_t column, const auto *parts) {
      line[column] = {parts[0], input.isReal ? 0 : sign * parts[1]};
    });
    if (!output.isReal) lines_[2](line);
    std::copy_n(line, kept, &signals[row * kept]);
  });
  for (const int axis : {1, 0}) transformColumns(device, signals, axis);
  if (overwritesInput)
    for (size_t row = 0; row < input.rows(); ++row)
      store(input, device.data(0), row, &signals[row * kept], sign);
  forEachLine(device, output.rows(), length, [&](size_t row, Complex *line) {
    std::copy_n(&signals[row * kept], kept, line);
    if (output.isReal) {
      for (size_t column = kept; column < length; ++column)
        line[column] = conj(line[length - column]);
      lines_[2](line);
    }
    store(output, device.data(1), row, line, sign);
  });
}

bool Transform::isInverse(int direction) const {
  if (hasRealInput_ || hasRealOutput_) return hasRealOutput_;
  require(direction == CUFFT_FORWARD || direction == CUFFT_INVERSE);
  return direction == CUFFT_INVERSE;
}

LibraryWork Transform::work(const Operand &from, const Operand &to, bool isInverse) const {
  // A GPU transforms a spectrum's columns where they are, and only then makes real rows of them.
  const Sizes &sizes = description_.sizes;
  const bool overwritesInput =
      hasRealOutput_ && sizes[0] * sizes[1] > 1 && sizes[2] > 1 && from.start != to.start;
  return {.regions = {regionOf(from, overwritesInput ? Region::Use::Update : Region::Use::Read),
                      regionOf(to, Region::Use::Write)},
          .run = [=, self = shared_from_this()](const LibraryDevice &device) {
            self->run(device, from.array, to.array, isInverse, overwritesInput);
          }};
}

} // namespace cuweft::libs::fft
