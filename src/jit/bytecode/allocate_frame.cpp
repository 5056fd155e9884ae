// A linear scan. Blocks are in reverse post-order, so a register can be live outside the span of
// its instructions only by way of a back edge into that span.
#include "jit/bytecode/virtual_code.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <map>
#include <queue>

using namespace llvm;

namespace cuweft::jit {
namespace {

struct Interval {
  uint32_t first = VirtualCode::kNone, last = 0;
};

std::vector<Interval> intervalsOf(const VirtualCode &code) {
  std::vector<Interval> intervals(code.registers.size());
  for (const auto &[position, instruction] : enumerate(code.instructions))
    for (const auto place : {instruction.result, instruction.a, instruction.b, instruction.c})
      if (place.index != VirtualCode::kNone)
        intervals[place.index] = {std::min<uint32_t>(intervals[place.index].first, position),
                                  uint32_t(position)};

  auto edges = code.backEdges;
  std::ranges::sort(edges, {}, &VirtualCode::BackEdge::to);
  for (Interval &interval : intervals)
    for (auto edge =
             std::ranges::upper_bound(edges, interval.first, {}, &VirtualCode::BackEdge::to);
         edge != edges.end() && edge->to <= interval.last; ++edge)
      interval.last = std::max(interval.last, edge->from);
  return intervals;
}

} // namespace

void allocateFrame(VirtualCode &code) {
  using abi::bytecode::kFrameAlignment;
  const std::vector<Interval> intervals = intervalsOf(code);
  uint64_t end = abi::bytecode::kConstants + code.constants.size();
  std::map<uint32_t, std::vector<uint32_t>> spareBySize;
  using Expiry = std::pair<uint32_t, uint32_t>; // A register's last position, and its index.
  std::priority_queue<Expiry, std::vector<Expiry>, std::greater<>> live;

  for (const auto &[position, instruction] : enumerate(code.instructions)) {
    for (; !live.empty() && live.top().first < position; live.pop()) {
      const VirtualCode::Register &expired = code.registers[live.top().second];
      spareBySize[expired.bytes].push_back(expired.offset);
    }
    for (const auto place : {instruction.result, instruction.a}) {
      if (place.index == VirtualCode::kNone) continue;
      VirtualCode::Register &added = code.registers[place.index];
      if (added.offset != VirtualCode::kNone) continue;
      if (auto &spare = spareBySize[added.bytes]; !spare.empty() && !added.lastsForever) {
        added.offset = spare.back();
        spare.pop_back();
      } else {
        added.offset = alignTo(end, std::min<uint64_t>(PowerOf2Ceil(added.bytes), kFrameAlignment));
        end = uint64_t{added.offset} + added.bytes;
        if (end > INT32_MAX) throw NoBytecode("a frame of over 2 GiB");
      }
      if (!added.lastsForever) live.emplace(intervals[place.index].last, place.index);
    }
  }
  code.frameBytes = alignTo(end, kFrameAlignment);
}

} // namespace cuweft::jit
