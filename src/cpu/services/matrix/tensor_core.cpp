#include "cpu/services/matrix/tensor_core.h"

#include "cpu/services/matrix/accumulate.h"

#include <memory>

namespace cuweft::cpu {
namespace {

using abi::Fragment;
using abi::kWarpSize;
using abi::MatrixProduct;
using abi::MatrixRole;
using Words = uint32_t (*)[kWarpSize];

// Calls visit(index, lane, cell) for each element.
template <class Cell, class Visit>
void forEachElement(const Fragment &fragment, Cell *cells, unsigned width, Visit visit) {
  const auto offsetOf = [&](abi::Place place) { return place.row * width + place.column; };
  unsigned ofLane[kWarpSize] = {};
  for (unsigned lane = 1; lane < kWarpSize; ++lane)
    ofLane[lane] = ofLane[lane & (lane - 1)] + offsetOf(fragment.laneSteps[std::countr_zero(lane)]);
  for (unsigned index = 0; index < fragment.count; ++index) {
    const unsigned offset = offsetOf(fragment.placeOf(index));
    for (unsigned lane = 0; lane < kWarpSize; ++lane)
      visit(index, lane, cells[offset + ofLane[lane]]);
  }
}

// Returns the words after the fragment's.
template <class Cell>
Words unpack(const Fragment &fragment, Words words, Cell *cells, unsigned width) {
  const unsigned bits = bitsOf(fragment.element);
  forEachElement(fragment, cells, width, [=](unsigned index, unsigned lane, Cell &cell) {
    if constexpr (sizeof cell == 8)
      cell = words[2 * index][lane] | Cell{words[2 * index + 1][lane]} << 32;
    else
      cell = words[index * bits / 32][lane] >> index * bits % 32 & ~0u >> (32 - bits);
  });
  return words + fragment.words();
}

template <class Cell>
void pack(const Fragment &fragment, const Cell *cells, unsigned width, Words words) {
  const unsigned bits = bitsOf(fragment.element);
  for (unsigned word = 0; word < fragment.words(); ++word) std::fill_n(words[word], kWarpSize, 0);
  forEachElement(fragment, cells, width, [=](unsigned index, unsigned lane, Cell cell) {
    words[index * bits / 32][lane] |= uint32_t(cell) << index * bits % 32;
    if constexpr (sizeof cell == 8) words[2 * index + 1][lane] = cell >> 32;
  });
}

// The metadata has two bits for each stored unit of A: which of four places it takes. A unit is a
// byte, or 16 bits if the elements are that wide or wider.
void findPartners(MatrixProduct product, const uint32_t *metadata, uint8_t *partners) {
  const unsigned bits = bitsOf(product.a), unitBits = std::clamp(bits, 8u, 16u);
  const unsigned terms = product.storedDepth(), lanes = terms * bits / unitBits / 8;
  for (unsigned row = 0; row < product.rows(); ++row)
    for (unsigned term = 0; term < terms; ++term) {
      const unsigned unit = term * bits / unitBits, lower = row / 8;
      // Rows that are 8 apart share a word if their units are wide, and else a pair of lanes.
      const unsigned field = unitBits == 16 ? unit % 8 + 8 * lower + unit / 8 * 16
                                            : unit % 16 + 16 * lower + unit / 16 * 32;
      const unsigned lane = row % 8 * 4 + (product.selector * lanes + field / 16) % 4;
      const unsigned place = unit / 2 * 4 + (metadata[lane] >> field % 16 * 2 & 3);
      *partners++ = (place * unitBits + term * bits % unitBits) / bits;
    }
}

template <class Cell> void multiply(MatrixProduct product, Words words) {
  // A thread's own, since a fiber's stack is too small for it.
  thread_local const auto workspace = std::make_unique<Matrices<Cell>>();
  Matrices<Cell> &matrices = *workspace;
  const unsigned copies = product.family == MatrixProduct::Family::Quads ? 4 : 1;
  matrices.rows = copies * product.rows();
  matrices.columns = copies * product.columns();
  matrices.terms = product.storedDepth();
  matrices.isSparse = product.family == MatrixProduct::Family::Sparse;

  Words next = unpack(product.fragment(MatrixRole::A), words, matrices.a, matrices.terms);
  next = unpack(product.fragment(MatrixRole::B), next, matrices.b, matrices.columns);
  next = unpack(product.fragment(MatrixRole::C), next, matrices.sums, matrices.columns);
  if (matrices.isSparse) findPartners(product, *next, matrices.partners);
  accumulate(product, matrices);
  pack(product.fragment(MatrixRole::D), matrices.sums, matrices.columns, words);
}

} // namespace

void multiplyMatrices(MatrixProduct product, Words words) {
  if (product.a == abi::Element::F64) return multiply<uint64_t>(product, words);
  multiply<uint32_t>(product, words);
}

} // namespace cuweft::cpu
