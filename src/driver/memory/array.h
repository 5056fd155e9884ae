// CUDA arrays. Their texels lie in plain rows, and layers and the faces of a cube are slices.
#pragma once

#include "driver/memory/allocation.h"

#include <algorithm>

namespace cuweft::driver {

// The elements of such a format are blocks of 4 by 4 texels.
inline bool isBlockCompressed(CUarray_format format) {
  return format >= CU_AD_FORMAT_BC1_UNORM && format <= CU_AD_FORMAT_BC7_UNORM_SRGB;
}

// Fails unless an array can have this format.
size_t elementBytes(CUarray_format format, unsigned channels);

class Array final : public Handled<Array, CUarray> {
public:
  // The descriptor is taken as it is. The sizes of an extent's unused dimensions are 0.
  Array(int device, const CUDA_ARRAY3D_DESCRIPTOR &descriptor);
  // One layer or face of another array, as a part of it.
  Array(const Array &whole, size_t slice);

  const CUDA_ARRAY3D_DESCRIPTOR &descriptor() const { return descriptor_; }
  size_t rowBytes() const { return rowBytes_; }
  size_t rows() const { return std::max<size_t>(elementsAlong(descriptor_.Height), 1); }
  size_t slices() const { return std::max<size_t>(descriptor_.Depth, 1); }
  // Programs have no pointer to them, so they are not in the register of allocations.
  const std::shared_ptr<const Allocation> &texels() const { return texels_; }

  // Of a mipmapped array or a graphics resource, which alone may destroy it.
  bool isPart = false;

private:
  size_t elementsAlong(size_t texels) const {
    return isBlockCompressed(descriptor_.Format) ? (texels + 3) / 4 : texels;
  }

  CUDA_ARRAY3D_DESCRIPTOR descriptor_;
  size_t rowBytes_;
  std::shared_ptr<const Allocation> texels_;
};

class MipmappedArray final : public Handled<MipmappedArray, CUmipmappedArray> {
public:
  // The count is clamped to what the extent allows.
  MipmappedArray(int device, CUDA_ARRAY3D_DESCRIPTOR descriptor, unsigned levelCount);

  std::span<const std::shared_ptr<Array>> levels() const { return levels_; }

  // Of a graphics resource.
  bool isPart = false;

private:
  std::vector<std::shared_ptr<Array>> levels_;
};

} // namespace cuweft::driver
