#include "cpu/services/matrix/tensor_core.h"

#include "cpu/services/matrix/accumulate.h"
#include "cpu/services/matrix/placement.h"

#include <memory>

namespace cuweft::cpu {
namespace {

using abi::MatrixProduct;
using abi::MatrixRole;

// It keeps its placements, since a kernel mostly repeats one instruction.
template <class Cell> struct Workspace {
  void prepare(MatrixProduct product) {
    instruction = std::bit_cast<uint32_t>(product);
    const unsigned copies = product.family == MatrixProduct::Family::Quads ? 4 : 1;
    matrices.rows = copies * product.rows();
    matrices.columns = copies * product.columns();
    matrices.terms = product.storedDepth();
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
  next = workspace.c.unpack(next, matrices.sums);
  if (product.family == MatrixProduct::Family::Sparse)
    findPartners(product, *next, matrices.partners);
  accumulate(product, matrices);
  workspace.d.pack(matrices.sums, words);
}

} // namespace

void multiplyMatrices(MatrixProduct product, Words words) {
  if (product.a == abi::Element::F64) return vectorised<multiply<uint64_t>>(product, words);
  vectorised<multiply<uint32_t>>(product, words);
}

} // namespace cuweft::cpu
