#include "libs/fft/transform.h"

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

// Calls visit(column, parts), where parts points to an element's floats or doubles.
template <class Visit>
void forEachIn(const Array &array, std::byte *data, size_t row, const Visit &visit) {
  const size_t step = array.layout.stride * array.elementBytes();
  std::byte *element = data + array.offsetOf(row, 0);
  for (size_t column = 0; column < array.sizes[2]; ++column, element += step)
    if (array.isDouble)
      visit(column, reinterpret_cast<double *>(element));
    else
      visit(column, reinterpret_cast<float *>(element));
}

Region regionOf(const Operand &operand, Region::Use use) {
  const auto &[array, start] = operand;
  require(start && start % array.elementBytes() == 0);
  return {.use = use,
          .start = start,
          .rowBytes = array.extent(),
          .isPartial = array.extent() != array.count() * array.elementBytes()};
}

} // namespace

size_t Array::offsetOf(size_t row, size_t column) const {
  const size_t plane = row / sizes[1],
               inSignal = plane % sizes[0] * layout.embedding[1] + row % sizes[1];
  return elementBytes() * (plane / sizes[0] * layout.distance +
                           (inSignal * layout.embedding[2] + column) * layout.stride);
}

Transform::Transform(const Description &description)
    : description_(description), hasRealInput_(type() == CUFFT_R2C || type() == CUFFT_D2Z),
      hasRealOutput_(type() == CUFFT_C2R || type() == CUFFT_Z2D), isDouble_(type() >= CUFFT_Z2Z) {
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
          description_.batches, isReal, isDouble_};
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
                    bool isInverse) const {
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
  forEachLine(device, output.rows(), length, [&](size_t row, Complex *line) {
    std::copy_n(&signals[row * kept], kept, line);
    if (output.isReal) {
      for (size_t column = kept; column < length; ++column)
        line[column] = conj(line[length - column]);
      lines_[2](line);
    }
    forEachIn(output, device.data(1), row, [&](size_t column, auto *parts) {
      parts[0] = line[column].real();
      if (!output.isReal) parts[1] = sign * line[column].imag();
    });
  });
}

bool Transform::isInverse(int direction) const {
  if (hasRealInput_ || hasRealOutput_) return hasRealOutput_;
  require(direction == CUFFT_FORWARD || direction == CUFFT_INVERSE);
  return direction == CUFFT_INVERSE;
}

LibraryWork Transform::work(const Operand &from, const Operand &to, bool isInverse) const {
  return {.regions = {regionOf(from, Region::Use::Read), regionOf(to, Region::Use::Write)},
          .run = [=, self = shared_from_this()](const LibraryDevice &device) {
            self->run(device, from.array, to.array, isInverse);
          }};
}

} // namespace cuweft::libs::fft
