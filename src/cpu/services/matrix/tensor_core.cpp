#include "cpu/services/matrix/tensor_core.h"

#include "cpu/services/matrix/accumulate.h"
#include "cpu/services/matrix/float_tiles.h"
#include "cpu/services/matrix/placement.h"

#include <memory>

namespace cuweft::cpu {
namespace {

using abi::Element;
using abi::MatrixProduct;
using abi::MatrixRole;
using Family = MatrixProduct::Family;

// It keeps its placements, since a kernel mostly repeats one instruction.
template <class Cell> struct Workspace {
  void prepare(MatrixProduct product) {
    instruction = std::bit_cast<uint32_t>(product);
    const unsigned copies = product.family == Family::Quads ? 4 : 1;
    matrices.rows = copies * product.rows();
    matrices.columns = copies * product.columns();
    matrices.terms = product.depth();
    a = {product.fragment(MatrixRole::A).transposed(), matrices.rows};
    b = {product.fragment(MatrixRole::B), matrices.columns};
    c = {product.fragment(MatrixRole::C).transposed(), matrices.rows};
    d = {product.fragment(MatrixRole::D).transposed(), matrices.rows};
  }

  Matrices<Cell> matrices;
  uint32_t instruction = 0;
  Placement a, b, c, d;
};

template <class Cell> CUWEFT_VECTORISED void multiply(MatrixProduct product, Words words) {
  // A thread's own, since a fiber's stack is too small for it.
  thread_local const auto own = std::make_unique<Workspace<Cell>>();
  Workspace<Cell> &workspace = *own;
  Matrices<Cell> &matrices = workspace.matrices;
  if (workspace.instruction != std::bit_cast<uint32_t>(product)) workspace.prepare(product);

  Words next = workspace.a.unpack(words, matrices.a);
  next = workspace.b.unpack(next, matrices.b);
  workspace.c.unpack(next, matrices.sums);
  accumulate(product, matrices);
  workspace.d.pack(matrices.sums, words);
}

void multiplySparseIntegers(MatrixProduct product, Words words) {
  const unsigned groups = groupsOf(product), others = groups + registersOfSums(product.c);
  WarpRegister dense[abi::kWarpServiceWords];
  expandSparse(product, words, words[groups + others], dense);
  std::copy_n(words + groups, others, dense + size_t{2} * groups);
  product.family = Family::Mma;
  vectorised<multiply<uint32_t>>(product, dense);
  std::copy_n(dense, registersOfSums(product.d), words);
}

// The shapes of wmma have two tiles. An H100 computes a wide one transposed, with B in A's place.
void multiplyFloats(MatrixProduct product, Words words) {
  const size_t groups = groupsOf(product), ofSums = registersOfSums(product.d);
  const size_t ofA = product.rows() / kCoreRows * groups >> (product.family == Family::Sparse);
  const WarpRegister *a = words,
                     *b = a + ofA, *const c = b + product.columns() / kCoreRows * groups;
  if (product.columns() > product.rows()) std::swap(a, b);
  const size_t down = std::max(product.rows(), product.columns()) / kTileRows;
  const unsigned across = std::min(product.rows(), product.columns()) / kCoreRows;
  // The first of two tiles would overwrite what the second needs.
  alignas(64) WarpRegister spare[2 * registersOfSums(Element::F32)];
  WarpRegister *const d = product.family == Family::Wmma ? spare : words;
  for (size_t i = 0; i < down; ++i)
    multiplyFloatTiles({.product = product,
                        .issuer = Issuer::Warp,
                        .count = across,
                        .a = a + i * 2 * groups,
                        .metadata = c + registersOfSums(product.c),
                        .b = b,
                        .c = c + i * registersOfSums(product.c),
                        .d = d + i * ofSums});
  if (d == spare) std::copy_n(d, down * across * ofSums, words);
}

} // namespace

void multiplyMatrices(MatrixProduct product, Words words) {
  if (product.a == Element::F64) return vectorised<multiply<uint64_t>>(product, words);
  if (product.d != Element::S32 && product.family != Family::Quads)
    return multiplyFloats(product, words);
  if (product.family == Family::Sparse) return multiplySparseIntegers(product, words);
  vectorised<multiply<uint32_t>>(product, words);
}

void loadMatrices(abi::MatrixLoad load, const std::byte *shared, Words words) {
  const WarpRegister addresses = words[0];
  for (size_t matrix = 0; matrix < load.count; ++matrix) {
    for (size_t row = 0; row < kCoreRows; ++row)
      std::memcpy(&words[matrix][row * kCoreRowBytes / sizeof(uint32_t)],
                  shared + int32_t(addresses[matrix * kCoreRows + row]), kCoreRowBytes);
    if (load.transposes) words[matrix] = transposed(words[matrix]);
  }
}

} // namespace cuweft::cpu
