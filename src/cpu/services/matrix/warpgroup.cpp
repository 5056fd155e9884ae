#include "cpu/services/matrix/warpgroup.h"

#include "cpu/services/matrix/accumulate.h"
#include "cpu/services/matrix/placement.h"

#include <memory>

namespace cuweft::cpu {
namespace {

using abi::kBulkUnit;

constexpr unsigned kRowsOfWarp = 16, kSliceColumns = 8;

// A, or the transpose of B, in shared memory. It is made of units of 16 bytes, which run along its
// rows unless it is transposed. Eight units that lie side by side make a core matrix.
class SharedFactor {
public:
  SharedFactor(uint64_t descriptor, abi::Element element, unsigned depth, bool isTransposed)
      : start_(bytesAt(descriptor, 0)), leading_(bytesAt(descriptor, 16)),
        stride_(bytesAt(descriptor, 32)), baseOffset_(descriptor >> 49 & 7),
        unitsInSpan_("\1\10\4\2"[descriptor >> 62]), bits_(bitsOf(element)), depth_(depth),
        isTransposed_(isTransposed) {}

  // Calls visit(address, row, term) with the first element of each unit of these rows.
  CUWEFT_VECTORISED void forEachUnit(unsigned first, unsigned rows, auto visit) const {
    const unsigned inUnit = 8 * kBulkUnit / bits_;
    for (unsigned row = 0; row < rows; row += isTransposed_ ? inUnit : 1)
      for (unsigned term = 0, unit = 0; term < depth_; term += isTransposed_ ? 1 : inUnit, ++unit)
        visit(isTransposed_ ? addressOf(term, (first + row) / 8) : addressOf(first + row, unit),
              row, term);
  }

  // Each term's elements lie together in the cells.
  CUWEFT_VECTORISED void unpack(const std::byte *shared, unsigned first, unsigned rows,
                                bool negates, uint32_t *cells) const {
    switch (bits_) {
    case 1: return unpack<1>(shared, first, rows, 0, cells);
    case 8: return unpack<8>(shared, first, rows, negates << 7, cells);
    case 16: return unpack<16>(shared, first, rows, negates << 15, cells);
    default: return unpack<32>(shared, first, rows, uint32_t{negates} << 31, cells);
    }
  }

private:
  static uint32_t bytesAt(uint64_t descriptor, unsigned bit) {
    return (descriptor >> bit & 0x3fff) * kBulkUnit;
  }

  // A line is a row, or if the factor is transposed, a column.
  CUWEFT_VECTORISED uint32_t addressOf(unsigned line, unsigned unit) const {
    const bool swaps = isTransposed_ && unitsInSpan_ == 1;
    const unsigned spans = unit >> std::countr_zero(unitsInSpan_),
                   inSpan = unit & (unitsInSpan_ - 1);
    const uint32_t address = start_ + line / 8 * (swaps ? leading_ : stride_) +
                             spans * (swaps ? stride_ : leading_) +
                             (line % 8 * unitsInSpan_ + inSpan) * kBulkUnit;
    return (address ^ ((address / 128 - baseOffset_) & (unitsInSpan_ - 1)) * kBulkUnit) & 0x3ffff;
  }

  template <unsigned kBits>
  CUWEFT_VECTORISED void unpack(const std::byte *shared, unsigned first, unsigned rows,
                                uint32_t sign, uint32_t *cells) const {
    forEachUnit(first, rows,
                [&](uint32_t address, size_t row, size_t term) __attribute__((always_inline)) {
                  uint32_t words[kBulkUnit / sizeof(uint32_t)];
                  std::memcpy(words, shared + address, sizeof words);
                  const size_t step = isTransposed_ ? 1 : rows;
#pragma GCC unroll 16
                  for (unsigned i = 0; i < 8 * kBulkUnit / kBits; ++i)
                    cells[term * rows + row + i * step] =
                        (words[i * kBits / 32] >> i * kBits % 32 & ~0U >> (32 - kBits)) ^ sign;
                });
  }

  uint32_t start_, leading_, stride_, baseOffset_, unitsInSpan_, bits_, depth_;
  bool isTransposed_;
};

SharedFactor factorA(const WarpgroupOperands &operands) {
  const abi::WarpgroupProduct form = operands.form;
  return {operands.descriptorOfA, form.slice.a, form.slice.storedDepth(), bool(form.transposesA)};
}

SharedFactor factorB(const WarpgroupOperands &operands) {
  const abi::WarpgroupProduct form = operands.form;
  return {operands.descriptorOfB, form.slice.b, form.slice.depth(), bool(form.transposesB)};
}

CUWEFT_VECTORISED void unpackA(const WarpgroupOperands &operands, const std::byte *shared,
                               uint32_t *cells) {
  const abi::WarpgroupProduct form = operands.form;
  if (!form.hasAInRegisters)
    return factorA(operands).unpack(shared, operands.warp * kRowsOfWarp, kRowsOfWarp, form.negatesA,
                                    cells);
  uint32_t words[4][abi::kWarpSize];
  std::memcpy(words, &operands.a, sizeof words);
  Placement(form.slice.fragment(abi::MatrixRole::A).transposed(), kRowsOfWarp).unpack(words, cells);
  if (form.negatesA)
    for (uint32_t &cell : std::span(cells, size_t{kRowsOfWarp} * form.slice.storedDepth()))
      cell ^= 1U << (bitsOf(form.slice.a) - 1);
}

// The product is cut into panels of columns, each of which fits in a Matrices.
CUWEFT_VECTORISED void multiplyInPanels(const WarpgroupOperands &operands, const std::byte *shared,
                                        std::span<WarpRegister *const> sums) {
  // A thread's own, since a fiber's stack is too small for them.
  thread_local const auto own = std::make_unique<std::array<Matrices<uint32_t>, 2>>();
  auto &[matrices, original] = *own;
  const abi::WarpgroupProduct form = operands.form;
  const abi::MatrixProduct slice = form.slice;
  const abi::Fragment fragment = slice.fragment(abi::MatrixRole::D);
  const Placement placement(fragment.transposed(), kRowsOfWarp);
  const unsigned registers = fragment.words();
  const unsigned widest =
      std::min(kMaxPanelColumns, Matrices<uint32_t>::kMaxCellsOfFactor / slice.depth());
  matrices.rows = kRowsOfWarp;
  matrices.terms = slice.storedDepth();
  unpackA(operands, shared, original.a);
  if (slice.family == abi::MatrixProduct::Family::Sparse)
    findPartners(slice, operands.metadata.data(), matrices.partners);

  for (unsigned first = 0; first < form.columns; first += widest) {
    matrices.columns = std::min(form.columns - first, widest);
    std::copy_n(original.a, kRowsOfWarp * matrices.terms, matrices.a);
    factorB(operands).unpack(shared, first, matrices.columns, form.negatesB, matrices.b);
    const auto forEachSlice = [&](auto visit) __attribute__((always_inline)) {
      for (size_t column = 0; column < matrices.columns; column += kSliceColumns)
        visit(&sums[(first + column) / kSliceColumns * registers],
              matrices.sums + column * kRowsOfWarp);
    };
    uint32_t words[4][abi::kWarpSize] = {};
    forEachSlice([&](WarpRegister *const *from, uint32_t *cells) __attribute__((always_inline)) {
      for (unsigned i = 0; operands.keepsSums && i < registers; ++i)
        std::memcpy(words[i], from[i], sizeof words[i]);
      placement.unpack(words, cells);
    });
    accumulate(slice, matrices, Issuer::Warpgroup);
    forEachSlice([&](WarpRegister *const *to, const uint32_t *cells)
                     __attribute__((always_inline)) {
                       placement.pack(cells, words);
                       for (unsigned i = 0; i < registers; ++i)
                         std::memcpy(to[i], words[i], sizeof words[i]);
                     });
  }
}

} // namespace

void multiplyForWarpgroup(const WarpgroupOperands &operands, const std::byte *shared,
                          std::span<WarpRegister *const> sums) {
  vectorised<multiplyInPanels>(operands, shared, sums);
}

std::vector<uint32_t> unitsReadBy(const WarpgroupOperands &operands) {
  std::vector<uint32_t> units;
  const auto add = [&](uint32_t address, unsigned, unsigned) { units.push_back(address); };
  if (!operands.form.hasAInRegisters)
    factorA(operands).forEachUnit(operands.warp * kRowsOfWarp, kRowsOfWarp, add);
  factorB(operands).forEachUnit(0, operands.form.columns, add);
  return units;
}

} // namespace cuweft::cpu
