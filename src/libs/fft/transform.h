// A batch of transforms of up to three dimensions, between arrays in device memory.
#pragma once

#include "libs/common/elements.h"
#include "libs/fft/line.h"

#include <cuweft/fft/types.h>

#include <array>
#include <memory>
#include <optional>

namespace cuweft::libs::fft {

// The last dimension is the innermost. A lower rank has ones at the front.
using Sizes = std::array<size_t, 3>;

// Where the signals lie in an array, in elements.
struct Layout {
  Sizes embedding;
  size_t stride, distance;
};

struct Description {
  int rank;
  Sizes sizes;
  cufftType type;
  size_t batches;
  std::optional<Layout> input, output; // Without them, signals are packed.
  // The type of real and imaginary parts.
  cudaDataType part = type >= CUFFT_Z2Z ? CUDA_R_64F : CUDA_R_32F;

  bool isReal() const { return type != CUFFT_C2C && type != CUFFT_Z2Z; }
  // About as much as a GPU would ask for. We work in the host's memory, and never touch it.
  size_t workBytes() const;
};

// The input or the output. Its rows, along the innermost dimension, are numbered through the batch.
struct Array {
  Layout layout;
  Sizes sizes;
  size_t batches;
  bool isReal;
  const ElementType *part;

  size_t elementBytes() const { return part->bytes * (isReal ? 1 : 2); }
  size_t rows() const { return batches * sizes[0] * sizes[1]; }
  size_t count() const { return rows() * sizes[2]; }
  size_t offsetOf(size_t row, size_t column) const;
  size_t extent() const { return offsetOf(rows() - 1, sizes[2] - 1) + elementBytes(); }
  Array packed() const { return {{sizes, 1, count() / batches}, sizes, batches, isReal, part}; }
};

struct Operand {
  Array array;
  uint64_t start;
};

class Transform : public std::enable_shared_from_this<Transform> {
public:
  explicit Transform(const Description &description);

  const Description &description() const { return description_; }
  cufftType type() const { return description_.type; }

  Array input(bool isInPlace) const {
    return arrayOf(description_.input, hasRealInput_, isInPlace);
  }
  Array output(bool isInPlace) const {
    return arrayOf(description_.output, hasRealOutput_, isInPlace);
  }
  Array spectrum() const { return arrayOf({}, false, false); }

  // Only a complex-to-complex transform takes a direction.
  bool isInverse(int direction) const;
  // The work holds on to the transform.
  LibraryWork work(const Operand &from, const Operand &to, bool isInverse) const;

private:
  Array arrayOf(const std::optional<Layout> &layout, bool isReal, bool isInPlace) const;
  size_t keptColumns() const;
  void transformColumns(const LibraryDevice &device, std::vector<Complex> &signals, int axis) const;
  void run(const LibraryDevice &device, const Array &input, const Array &output, bool isInverse,
           bool overwritesInput) const;

  Description description_;
  bool hasRealInput_, hasRealOutput_;
  std::array<LineTransform, 3> lines_;
};

} // namespace cuweft::libs::fft
