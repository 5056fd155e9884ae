// What a CUtensorMap holds on the CPU device. The driver and tensormap.replace write it.
#pragma once

#include <cstdint>

namespace cuweft::abi {

inline constexpr unsigned kMaxTensorRank = 5, kTensorMapBytes = 128;

// Numbered as tensormap.replace numbers them.
enum class TensorElement : uint8_t {
  U8,
  U16,
  U32,
  S32,
  U64,
  S64,
  F16,
  F32,
  F32Ftz,
  F64,
  BF16,
  TF32,
  TF32Ftz
};

constexpr unsigned bytesOf(TensorElement element) {
  constexpr uint8_t kBytes[] = {1, 2, 4, 4, 8, 8, 2, 4, 4, 8, 2, 4, 4};
  return kBytes[unsigned(element)];
}

// A kernel may build one from zeros, field by field. Axis 0 is the fastest.
struct TensorMap {
  uint64_t address;
  // CUTLASS and Triton clear a bit of this word, to work around a fault in NVIDIA's driver.
  uint64_t unused;
  uint64_t strides[kMaxTensorRank]; // In bytes, from axis 1 on.
  uint32_t sizes[kMaxTensorRank];   // 0 for 2^32.
  uint16_t box[kMaxTensorRank];     // For im2col, the channels and then the pixels.
  int16_t lowerCorner[kMaxTensorRank - 2], upperCorner[kMaxTensorRank - 2];
  uint8_t steps[kMaxTensorRank];
  uint8_t lastAxis;
  TensorElement element;
  uint8_t interleave; // 1 and 2 for groups of 16 and 32 bytes.
  uint8_t swizzle;    // 1, 2 and 3 for spans of 32, 64 and 128 bytes.
  uint8_t fillsWithNan;
  uint8_t isIm2col;
};
static_assert(sizeof(TensorMap) <= kTensorMapBytes);

// The 16-bit NaN that fills what lies outside a tensor, and that fma.oob takes for a zero.
inline constexpr uint16_t kOutOfBoundsNan = 0x7ff7;

} // namespace cuweft::abi
