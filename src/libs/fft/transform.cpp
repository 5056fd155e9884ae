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

} // namespace

// The input or the output. Its rows, along the innermost dimension, are numbered through the batch.
struct Transform::Array {
  Layout layout;
  Sizes sizes;
  size_t batches;
  bool isReal, isDouble;

  size_t elementBytes() const {
    return (isDouble ? sizeof(double) : sizeof(float)) * (isReal ? 1 : 2);
  }
  size_t rows() const { return batches * sizes[0] * sizes[1]; }

  size_t offsetOf(size_t row, size_t column) const {
    const size_t plane = row / sizes[1],
                 inSignal = plane % sizes[0] * layout.embedding[1] + row % sizes[1];
    return elementBytes() * (plane / sizes[0] * layout.distance +
                             (inSignal * layout.embedding[2] + column) * layout.stride);
  }

  Region region(Region::Use use, const void *start) const {
    require(start && addressOf(start) % elementBytes() == 0);
    const size_t extent = offsetOf(rows() - 1, sizes[2] - 1) + elementBytes();
    return {.use = use,
            .start = addressOf(start),
            .rowBytes = extent,
            .isPartial = extent != rows() * sizes[2] * elementBytes()};
  }

  // Calls visit(column, parts), where parts points to an element's floats or doubles.
  template <class Visit> void forEachIn(std::byte *data, size_t row, const Visit &visit) const {
    std::byte *element = data + offsetOf(row, 0);
    for (size_t column = 0; column < sizes[2]; ++column, element += layout.stride * elementBytes())
      if (isDouble)
        visit(column, reinterpret_cast<double *>(element));
      else
        visit(column, reinterpret_cast<float *>(element));
  }
};

Transform::Transform(const Description &description)
    : description_(description), hasRealInput_(type() == CUFFT_R2C || type() == CUFFT_D2Z),
      hasRealOutput_(type() == CUFFT_C2R || type() == CUFFT_Z2D), isDouble_(type() >= CUFFT_Z2Z) {
  std::ranges::transform(description.sizes, lines_.begin(), planLine);
}

// Half of a real signal's spectrum mirrors the other half, and is not stored.
size_t Transform::keptColumns() const {
  return hasRealInput_ || hasRealOutput_ ? description_.sizes[2] / 2 + 1 : description_.sizes[2];
}

Transform::Array Transform::arrayOf(const std::optional<Layout> &layout, bool isReal,
                                    bool isInPlace) const {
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
    input.forEachIn(device.data(0), row, [&](size_t column, const auto *parts) {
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
    output.forEachIn(device.data(1), row, [&](size_t column, auto *parts) {
      parts[0] = line[column].real();
      if (!output.isReal) parts[1] = sign * line[column].imag();
    });
  });
}

LibraryWork Transform::work(const std::shared_ptr<const Transform> &transform, const void *input,
                            const void *output, int direction) {
  const Transform &self = *transform;
  if (self.hasRealInput_) direction = CUFFT_FORWARD;
  if (self.hasRealOutput_) direction = CUFFT_INVERSE;
  require(direction == CUFFT_FORWARD || direction == CUFFT_INVERSE);
  const Array from = self.arrayOf(self.description_.input, self.hasRealInput_, input == output);
  const Array to = self.arrayOf(self.description_.output, self.hasRealOutput_, input == output);
  return {.regions = {from.region(Region::Use::Read, input), to.region(Region::Use::Write, output)},
          .run = [=](const LibraryDevice &device) {
            transform->run(device, from, to, direction == CUFFT_INVERSE);
          }};
}

} // namespace cuweft::libs::fft
