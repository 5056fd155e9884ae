#include "prof/model/instruction_cost.h"

#include "prof/model/hardware.h"

#include <algorithm>

namespace cuweft::prof {
namespace {

using namespace h100;
using ptx::Operation;

// That many instructions in a chain.
InstructionCost chainOn(Unit unit, unsigned lanes, unsigned count = 1) {
  return {count, unit, double(count) * abi::kWarpSize / lanes,
          count * kArithmeticLatency * (unit == Unit::Double ? 2 : 1)};
}

// One approximation, and the steps that refine it.
InstructionCost special(unsigned steps = 0) {
  return {1 + steps, Unit::Special, double(abi::kWarpSize) / kSpecialLanes,
          (5 + steps) * kArithmeticLatency};
}

InstructionCost matrixProduct(const ptx::Mnemonic &mnemonic) {
  const auto [rows, columns, depth] = mnemonic.shape();
  const unsigned warps = mnemonic.has("wgmma") ? abi::kWarpgroupWarps : 1;
  const uint64_t products = uint64_t{rows} / warps * columns * depth;
  const unsigned rate = warps > 1 ? kWarpgroupProducts : kWarpProducts;
  unsigned factorBits = 64;
  for (const ptx::Type type : mnemonic.types) factorBits = std::min(factorBits, bitsOf(type));
  const double slowdown = factorBits == 64 ? 16 : factorBits / 16.0;
  return {1, Unit::Tensor, double(products) * slowdown / rate, 8 * kArithmeticLatency, products};
}

} // namespace

InstructionCost costOf(const ptx::Mnemonic &mnemonic) {
  const bool isWide = !mnemonic.types.empty() && bitsOf(mnemonic.types[0]) == 64;
  const auto real = [&](unsigned count) {
    return isWide ? chainOn(Unit::Double, kDoubleLanes, count)
                  : chainOn(Unit::Float, kFloatLanes, count);
  };
  switch (mnemonic.operation) {
  case Operation::Move:
  case Operation::ConvertAddress:
  case Operation::FloatSign:
  case Operation::CommitCopies:
  case Operation::AwaitCopies:
  case Operation::ProxyFence:
  case Operation::Nothing: return {};
  case Operation::Load:
  case Operation::Store:
  case Operation::AsyncCopy:
    if (std::ranges::count(mnemonic.spaces, ptx::Space::Parameter)) return {};
    return {.issues = 1, .latency = kArithmeticLatency};

  case Operation::FloatAdd:
  case Operation::FloatMultiply:
  case Operation::FusedMultiplyAdd: return real(1);
  case Operation::FloatDivide:
  case Operation::SquareRoot:
  case Operation::Transcendental:
    if (mnemonic.has("approx") || mnemonic.has("full")) return special();
    return isWide ? real(10) : special(7);
  case Operation::IntegerMultiply: return chainOn(Unit::Float, kIntegerLanes, isWide ? 3 : 1);
  case Operation::IntegerDivide: return chainOn(Unit::Integer, kIntegerLanes, isWide ? 60 : 20);
  case Operation::CountBits:
  case Operation::FindHighestBit:
  case Operation::ReverseBits: return special();
  case Operation::Convert:
    return std::ranges::any_of(mnemonic.types, ptx::isFloat) ? special() : InstructionCost();

  case Operation::Shuffle:
  case Operation::Match:
  case Operation::WarpReduce: return {1, Unit::Shuffle, 1, kSharedLatency};
  case Operation::Sample:
  case Operation::LoadSurface: return {1, Unit::Shuffle, kTextureCycles, kL2Latency};
  case Operation::MatrixProduct:
  case Operation::WarpgroupProduct: return matrixProduct(mnemonic);
  case Operation::BlockBarrier:
  case Operation::CountingBarrier:
  case Operation::ClusterBarrier: return {.issues = 1, .latency = kBarrierLatency};
  case Operation::Branch:
  case Operation::Return: return {.issues = 1};
  default: return chainOn(Unit::Integer, kIntegerLanes, 1 + isWide);
  }
}

} // namespace cuweft::prof
