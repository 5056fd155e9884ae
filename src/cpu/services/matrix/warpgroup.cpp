#include "cpu/services/matrix/warpgroup.h"

#include "cpu/services/matrix/float_tiles.h"
#include "cpu/services/matrix/tensor_core.h"

#include <cstring>

namespace cuweft::cpu {
namespace {

using abi::kBulkUnit;

// A, or the transpose of B, in shared memory. It is made of units of 16 bytes, which run along its
// rows unless it is transposed. Eight units that lie side by side make a core matrix.
class SharedFactor {
public:
  SharedFactor(uint64_t descriptor, bool isTransposed)
      : start_(bytesAt(descriptor, 0)), leading_(bytesAt(descriptor, 16)),
        stride_(bytesAt(descriptor, 32)), baseOffset_(descriptor >> 49 & 7),
        unitsInSpan_("\1\10\4\2"[descriptor >> 62]), isTransposed_(isTransposed) {}

  // The addresses of the units of a core matrix. `band` counts eights of rows.
  std::array<uint32_t, kCoreRows> unitsOf(unsigned band, unsigned group) const {
    const unsigned lines = isTransposed_ ? group : band, unit = isTransposed_ ? band : group;
    const bool swaps = isTransposed_ && unitsInSpan_ == 1;
    const uint32_t first = start_ + lines * (swaps ? leading_ : stride_) +
                           (unit >> std::countr_zero(unitsInSpan_)) * (swaps ? stride_ : leading_) +
                           (unit & (unitsInSpan_ - 1)) * kBulkUnit;
    std::array<uint32_t, kCoreRows> units;
    for (unsigned line = 0; line < kCoreRows; ++line) {
      const uint32_t address = first + line * unitsInSpan_ * kBulkUnit;
      const uint32_t swizzle = ((address / 128 - baseOffset_) & (unitsInSpan_ - 1)) * kBulkUnit;
      units[line] = (address ^ swizzle) & 0x3ffff;
    }
    return units;
  }

  void load(const std::byte *shared, unsigned band, unsigned group, WarpRegister &to) const {
    auto *row = reinterpret_cast<std::byte *>(&to);
    for (const uint32_t address : unitsOf(band, group)) {
      std::memcpy(row, shared + address, kBulkUnit);
      row += kBulkUnit;
    }
    if (isTransposed_) to = transposed(to);
  }

private:
  static uint32_t bytesAt(uint64_t descriptor, unsigned bit) {
    return (descriptor >> bit & 0x3fff) * kBulkUnit;
  }

  uint32_t start_, leading_, stride_, baseOffset_, unitsInSpan_;
  bool isTransposed_;
};

// A has as many in every type, whether it is sparse or not.
constexpr unsigned kRegistersOfA = 4;

// Negating A serves for negating either factor.
std::array<WarpRegister, kRegistersOfA> registersOfA(const WarpgroupOperands &operands,
                                                     const std::byte *shared) {
  const abi::WarpgroupProduct form = operands.form;
  auto a = operands.a;
  for (unsigned i = 0; i < kRegistersOfA && !form.hasAInRegisters; ++i)
    SharedFactor(operands.descriptorOfA, form.transposesA)
        .load(shared, 2 * operands.warp + i % 2, i / 2, a[i]);
  if (form.negatesA == form.negatesB) return a;
  const unsigned bits = bitsOf(form.slice.a);
  const uint32_t signs = ~0U / (~0U >> (32 - bits)) << (bits - 1);
  for (WarpRegister &words : a)
    for (uint32_t &word : words) word ^= signs;
  return a;
}

// Just as mma does.
void multiplyIntegers(const Tiles &tiles) {
  const size_t groups = groupsOf(tiles.product), ofSums = registersOfSums(tiles.product.d);
  for (size_t tile = 0; tile < tiles.count; ++tile) {
    WarpRegister words[abi::kWarpServiceWords], *next = std::copy_n(tiles.a, kRegistersOfA, words);
    next = std::copy_n(tiles.b + tile * groups, groups, next);
    *std::copy_n(tiles.c + tile * ofSums, ofSums, next) = *tiles.metadata;
    multiplyMatrices(tiles.product, words);
    std::copy_n(words, ofSums, tiles.d + tile * ofSums);
  }
}

} // namespace

void multiplyForWarpgroup(const WarpgroupOperands &operands, const std::byte *shared,
                          WarpRegister *sums) {
  const abi::WarpgroupProduct form = operands.form;
  const unsigned groups = groupsOf(form.slice), ofSums = registersOfSums(form.slice.d);
  const auto a = registersOfA(operands, shared);
  const SharedFactor factorB(operands.descriptorOfB, form.transposesB);
  alignas(64) WarpRegister b[kMaxTiles * kMaxGroups];
  for (unsigned first = 0, tiles = form.columns / kCoreRows; first < tiles; first += kMaxTiles) {
    const unsigned count = std::min(tiles - first, kMaxTiles);
    for (unsigned tile = 0; tile < count; ++tile)
      for (unsigned group = 0; group < groups; ++group)
        factorB.load(shared, first + tile, group, b[tile * groups + group]);
    WarpRegister *const c = sums + size_t{first} * ofSums;
    if (!operands.keepsSums) std::fill_n(c, count * ofSums, WarpRegister{});
    const Tiles panel{form.slice, Issuer::Warpgroup, count, a.data(), &operands.metadata, b, c, c};
    form.slice.d == abi::Element::S32 ? multiplyIntegers(panel) : multiplyFloatTiles(panel);
  }
}

std::vector<uint32_t> unitsReadBy(const WarpgroupOperands &operands) {
  const abi::WarpgroupProduct form = operands.form;
  std::vector<uint32_t> units;
  const auto add = [&](SharedFactor factor, unsigned firstBand, unsigned bands, unsigned groups) {
    for (unsigned i = 0; i < bands * groups; ++i)
      for (const uint32_t unit : factor.unitsOf(firstBand + i / groups, i % groups))
        units.push_back(unit);
  };
  if (!form.hasAInRegisters)
    add({operands.descriptorOfA, bool(form.transposesA)}, 2 * operands.warp, 2, kRegistersOfA / 2);
  add({operands.descriptorOfB, bool(form.transposesB)}, 0, form.columns / kCoreRows,
      groupsOf(form.slice));
  return units;
}

} // namespace cuweft::cpu
