// wgmma. Each warp of a warpgroup issues the product of its own sixteen rows.
#include "jit/translate/async.h"
#include "jit/translate/matrices.h"

namespace cuweft::jit {
namespace {

using abi::Service;

bool hasValidWidth(const Translator &t) {
  const unsigned columns = t.mnemonic().shape().columns;
  const unsigned unit = t.type() == Type::S32 && columns > 32 ? 16 : 8;
  return columns > 0 && columns <= 256 && columns % unit == 0;
}

// The constants after scale-d, from that operand on.
void readOptions(const Translator &t, size_t next, abi::WarpgroupProduct &form) {
  const auto take = [&](int64_t no, int64_t yes) {
    if (!t.isGiven(next)) t.fail("it must say of both factors whether they are transposed");
    const int64_t value = t.operand(next++).value;
    if (value != no && value != yes)
      t.fail("operand " + std::to_string(next) + " must be " + std::to_string(no) + " or " +
             std::to_string(yes));
    return value == yes;
  };
  if (t.type() == Type::S32) return;
  form.negatesA = take(1, -1);
  form.negatesB = take(1, -1);
  if (bitsOf(t.type(1)) != 16) return;
  if (form.hasAInRegisters && t.isGiven(next + 1)) t.fail("registers cannot be transposed");
  if (!form.hasAInRegisters) form.transposesA = take(0, 1);
  form.transposesB = take(0, 1);
}

abi::WarpgroupProduct warpgroupProductOf(const Translator &t) {
  using abi::MatrixProduct;
  if (!hasValidWidth(t)) t.fail("no product has this many columns");
  const bool isSparse = t.has("sp");
  MatrixProduct slice =
      shapeOf(t, isSparse ? MatrixProduct::Family::Sparse : MatrixProduct::Family::Mma);
  slice.logRows = 4;
  slice.logColumns = 3;
  slice.c = slice.d = matrixElement(t, t.type(0));
  slice.a = matrixElement(t, t.type(1));
  slice.b = matrixElement(t, t.type(2));
  slice.variant = t.choose<unsigned>(
      {{"satfinite", MatrixProduct::kSaturates}, {"and", MatrixProduct::kUsesAnd}});
  if (isSparse && uint64_t(t.operand(4).value) > (bitsOf(t.type(1)) > 8))
    t.fail("there is no such sparsity selector");
  if (isSparse) slice.selector = t.operand(4).value;
  abi::WarpgroupProduct form{slice, t.mnemonic().shape().columns,
                             t.operand(1).kind == ptx::Operand::Kind::List};
  readOptions(t, isSparse ? 6 : 4, form);
  return form;
}

// They mostly follow one another, and then take one call.
void nameSums(Translator &t, size_t count) {
  const std::vector<uint32_t> sums = t.claimAccumulators();
  if (sums.size() != count) t.fail("the result must have " + std::to_string(count) + " elements");
  for (size_t first = 0, end = 1; first < count; ++end)
    if (end == count || sums[end] != sums[end - 1] + 1) {
      t.service(Service::NameSums, {sums[first], end - first});
      first = end;
    }
}

} // namespace

void translateWarpgroupProduct(Translator &t) {
  const abi::WarpgroupProduct form = warpgroupProductOf(t);
  const Exprs a = t.inputs(1);
  if (form.hasAInRegisters &&
      (a.size() != 4 || llvm::any_of(a, [](Expr word) { return word.bits() != 32; })))
    t.fail("operand 2 must be a descriptor, or 4 registers of 32 bits");
  Exprs arguments{asyncSites(t, {.from = Space::Shared}), std::bit_cast<uint64_t>(form),
                  t.input(t.has("sp") ? 5 : 3), t.has("sp") ? t.input(3) : 0, t.input(2)};
  llvm::append_range(arguments, a);
  nameSums(t, size_t{form.columns} * bitsOf(t.type()) / 64);
  t.service(Service::IssueProduct, arguments);
  t.require(t.meetWarp() == abi::kAllLanes, abi::Fault::IllegalInstruction);
}

// A product takes its registers as it is issued, so they are in order already.
void translateFenceProducts(Translator &) {}

// A GPU runs the four warps' products as one. Programs rely on that: after its wait, one thread
// frees the operands on behalf of the whole warpgroup.
void translateCommitProducts(Translator &t) {
  constexpr unsigned kThreads = abi::kWarpgroupWarps * abi::kWarpSize;
  commitGroup(t, abi::AsyncQueue::Products);
  t.primitive(Primitive::Barrier,
              {t.primitive(Primitive::ThreadRank) / kThreads + abi::kNamedBarriers, kThreads,
               t.constant(Type::Pred, false)});
}

void translateAwaitProducts(Translator &t) {
  // The first warp's wait completes the products of all four, so this tells a tool of each one's.
  if (t.observation().wants(EventKind::WarpDeparture)) t.meetWarp();
  awaitGroups(t, abi::AsyncQueue::Products);
}

// The CPU's threads share no file of registers.
void translateSetRegisterCount(Translator &t) {
  const int64_t count = t.operand(0).value;
  if (count < 24 || count > 256 || count % 8)
    t.fail("the count must be a multiple of 8 from 24 to 256");
}

} // namespace cuweft::jit
