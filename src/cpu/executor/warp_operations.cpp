#include "cpu/executor/warp_operations.h"

#include "cpu/services/matrix/tensor_core.h"
#include "support/lanes.h"

#include <algorithm>

namespace cuweft::cpu {
namespace {

using abi::Wait;
using abi::WarpReduction;

uint32_t combine(WarpReduction reduction, uint32_t a, uint32_t b) {
  switch (reduction) {
  case WarpReduction::Add: return a + b;
  case WarpReduction::SignedMin: return std::min<int32_t>(a, b);
  case WarpReduction::SignedMax: return std::max<int32_t>(a, b);
  case WarpReduction::UnsignedMin: return std::min(a, b);
  case WarpReduction::UnsignedMax: return std::max(a, b);
  case WarpReduction::And: return a & b;
  case WarpReduction::Or: return a | b;
  case WarpReduction::Xor: return a ^ b;
  }
  __builtin_unreachable();
}

LaneMask lanesHolding(const abi::Exchange &exchange, uint32_t value) {
  LaneMask holders = 0;
  for (unsigned lane = 0; lane < abi::kWarpSize; ++lane)
    holders |= LaneMask{exchange.value[lane] == value} << lane;
  return holders;
}

uint32_t resultFor(const abi::Exchange &exchange, unsigned lane, LaneMask present, Wait operation) {
  const LaneMask members = exchange.members[lane] & present;
  uint32_t own = exchange.value[lane];
  const uint32_t argument = exchange.argument[lane];
  switch (operation) {
  case Wait::Read: return exchange.value[argument % abi::kWarpSize];
  case Wait::Ballot: return members & ~lanesHolding(exchange, 0);
  case Wait::Match: return members & lanesHolding(exchange, own);
  default:
    for (const unsigned other : Lanes{members & ~laneBit(lane)})
      own = combine(WarpReduction(argument), own, exchange.value[other]);
    return own;
  }
}

} // namespace

void performWarpOperation(const abi::BlockContext &block, unsigned warp, LaneMask lanes,
                          Wait operation) {
  abi::Exchange &exchange = block.exchanges[warp];
  if (operation == Wait::Service) {
    const uint32_t detail = exchange.argument[lowestLane(lanes)];
    auto *const words = reinterpret_cast<WarpRegister *>(exchange.words);
    if (abi::WarpService(exchange.value[lowestLane(lanes)]) == abi::WarpService::LoadMatrices)
      return loadMatrices(std::bit_cast<abi::MatrixLoad>(detail), block.shared, words);
    return multiplyMatrices(std::bit_cast<abi::MatrixProduct>(detail), words);
  }
  for (const unsigned lane : Lanes{lanes})
    exchange.result[lane] = resultFor(exchange, lane, lanes, operation);
}

} // namespace cuweft::cpu
