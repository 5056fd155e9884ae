#include "cpu/services/matrix/registers.h"

#include <cstring>

namespace cuweft::cpu {
namespace {

template <class Unit>
void expandUnits(abi::MatrixProduct product, const WarpRegister *stored,
                 const WarpRegister &metadata, WarpRegister *dense) {
  constexpr unsigned kInRow = kCoreRowBytes / sizeof(Unit);
  const auto offsetOf = [](unsigned row, unsigned unit) {
    return (unit / kInRow * kTileRows + row) * kCoreRowBytes + unit % kInRow * sizeof(Unit);
  };
  const unsigned units = groupsOf(product) / 2 * kInRow, firstLane = product.selector * units / 8;
  for (unsigned row = 0; row < kTileRows; ++row)
    for (unsigned unit = 0; unit < units; ++unit) {
      // Rows that are 8 apart share a word if their units are wide, and else a pair of lanes.
      const unsigned field = unit % kInRow + (row / kCoreRows + unit / kInRow * 2) * kInRow;
      const unsigned lane = row % kCoreRows * 4 + (firstLane + field / 16) % 4;
      const unsigned place = unit / 2 * 4 + (metadata[lane] >> field % 16 * 2 & 3);
      std::memcpy(reinterpret_cast<std::byte *>(dense) + offsetOf(row, place),
                  reinterpret_cast<const std::byte *>(stored) + offsetOf(row, unit), sizeof(Unit));
    }
}

} // namespace

// Three perfect shuffles.
WarpRegister transposed(const WarpRegister &matrix) {
  using Row [[gnu::vector_size(kCoreRowBytes)]] = uint16_t;
  auto rows = std::bit_cast<std::array<Row, kCoreRows>>(matrix);
#pragma unroll
  for (unsigned round = 0; round < 3; ++round) {
    const auto old = rows;
#pragma unroll
    for (size_t i = 0; i < kCoreRows / 2; ++i) {
      rows[2 * i] = __builtin_shufflevector(old[i], old[i + 4], 0, 8, 1, 9, 2, 10, 3, 11);
      rows[2 * i + 1] = __builtin_shufflevector(old[i], old[i + 4], 4, 12, 5, 13, 6, 14, 7, 15);
    }
  }
  return std::bit_cast<WarpRegister>(rows);
}

// The metadata has two bits for each stored unit: which of four places it takes. A unit is a byte,
// or 16 bits if the elements are that wide or wider.
void expandSparse(abi::MatrixProduct product, const WarpRegister *stored,
                  const WarpRegister &metadata, WarpRegister *dense) {
  std::fill_n(dense, 2 * groupsOf(product), WarpRegister{});
  if (bitsOf(product.a) <= 8) return expandUnits<uint8_t>(product, stored, metadata, dense);
  expandUnits<uint16_t>(product, stored, metadata, dense);
}

} // namespace cuweft::cpu
