// A batch of transforms of up to three dimensions, between arrays in device memory.
#pragma once

#include "libs/common/library.h"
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
  Sizes sizes;
  cufftType type;
  size_t batches;
  std::optional<Layout> input, output; // Without them, signals are packed.
};

class Transform {
public:
  explicit Transform(const Description &description);

  cufftType type() const { return description_.type; }

  // The work holds on to the transform. Only a complex-to-complex one takes a direction.
  static LibraryWork work(const std::shared_ptr<const Transform> &transform, const void *input,
                          const void *output, int direction);

private:
  struct Array;

  Array arrayOf(const std::optional<Layout> &layout, bool isReal, bool isInPlace) const;
  size_t keptColumns() const;
  void transformColumns(const LibraryDevice &device, std::vector<Complex> &signals, int axis) const;
  void run(const LibraryDevice &device, const Array &input, const Array &output,
           bool isInverse) const;

  Description description_;
  bool hasRealInput_, hasRealOutput_, isDouble_;
  std::array<LineTransform, 3> lines_;
};

} // namespace cuweft::libs::fft
