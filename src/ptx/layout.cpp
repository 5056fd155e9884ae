#include "ptx/layout.h"

#include "ptx/bounds.h"
#include "support/alignment.h"

#include <algorithm>
#include <set>

namespace cuweft::ptx {
namespace {

std::vector<const Function *> reachableFrom(const Module &module, const Function &kernel) {
  std::vector<const Function *> reached{&kernel};
  std::vector<bool> seen(module.functions.size());
  const auto reach = [&](uint32_t index) {
    const Function &function = module.functions[index];
    if (!seen[index] && function.isDefined && !function.isKernel) reached.push_back(&function);
    seen[index] = true;
  };
  bool pointersFollowed = false;
  for (size_t next = 0; next < reached.size(); ++next) {
    const Function &function = *reached[next];
    for (const uint32_t callee : function.callees) reach(callee);
    if (!function.callsIndirectly || pointersFollowed) continue;
    pointersFollowed = true;
    for (uint32_t index = 0; index < module.functions.size(); ++index)
      if (module.functions[index].isAddressTaken) reach(index);
  }
  return reached;
}

uint32_t frameBytes(const Module &module, const Function &function) {
  uint64_t bytes = 0;
  for (const uint32_t index : function.variables)
    if (const Variable &variable = module.variables[index]; variable.space == Space::Local)
      kLocalBytes.check(bytes = roundUp(bytes, variable.alignment) + variable.bytes, variable.line);
  return bytes;
}

void layOutShared(const Module &module, KernelLayout &layout) {
  std::set<uint32_t> shared;
  for (const Function *function : layout.functions)
    for (const uint32_t index : function->variables)
      if (module.variables[index].space == Space::Shared) shared.insert(index);

  uint64_t end = abi::kSharedStart;
  uint32_t dynamicAlignment = 16;
  for (const uint32_t index : shared) {
    const Variable &variable = module.variables[index];
    if (variable.isDynamicShared()) {
      dynamicAlignment = std::max(dynamicAlignment, variable.alignment);
      continue;
    }
    end = roundUp(end, variable.alignment);
    layout.offsets[index] = end;
    end += variable.bytes;
    kStaticSharedBytes.check(end - abi::kSharedStart, variable.line);
  }
  layout.staticSharedBytes = end - abi::kSharedStart;
  layout.dynamicSharedOffset = roundUp(end, dynamicAlignment);
  for (const uint32_t index : shared) layout.offsets.emplace(index, layout.dynamicSharedOffset);
}

struct LiveRange {
  uint32_t first = kNoIndex, last = 0;
};

void extendRanges(const Operand &operand, uint32_t position, std::vector<LiveRange> &ranges) {
  if (operand.kind == Operand::Kind::Register)
    ranges[operand.index] = {std::min(ranges[operand.index].first, position), position};
  for (const Operand &element : operand.elements) extendRanges(element, position, ranges);
}

} // namespace

KernelLayout layOut(const Module &module, const Function &kernel) {
  KernelLayout layout{reachableFrom(module, kernel)};
  for (const Operand &parameter : kernel.parameters) {
    const Variable &variable = module.variables[parameter.index];
    const uint32_t offset = roundUp(layout.parameterBytes, variable.alignment);
    layout.offsets[parameter.index] = offset;
    layout.parameterBytes = offset + variable.bytes;
    kParameterBytes.check(layout.parameterBytes, variable.line);
  }
  layOutShared(module, layout);
  for (const Function *callee : std::span(layout.functions).subspan(1))
    layout.localBytes = std::max(layout.localBytes, frameBytes(module, *callee));
  layout.localBytes += frameBytes(module, kernel);
  return layout;
}

uint32_t maxThreadsOf(const Function &kernel) {
  const std::optional<abi::Dim3> bound =
      kernel.requiredBlock ? kernel.requiredBlock : kernel.maxBlock;
  return std::min<uint64_t>(bound ? bound->volume() : UINT64_MAX, abi::kMaxBlockThreads);
}

bool isRecursive(const Module &module, const Function &function) {
  return std::ranges::any_of(reachableFrom(module, function), [&](const Function *caller) {
    return std::ranges::count(caller->callees, &function - module.functions.data()) ||
           (caller->callsIndirectly && function.isAddressTaken && !function.isKernel);
  });
}

uint32_t estimateRegisters(const Function &kernel) {
  constexpr uint32_t kReserved = 4, kFewest = 8, kMost = 255, kPerBlock = 65536;
  std::vector<LiveRange> ranges(kernel.registers.size());
  for (uint32_t position = 0; position < kernel.body.size(); ++position)
    for (const Operand &operand : kernel.body[position].operands)
      extendRanges(operand, position, ranges);

  std::vector<int> changes(kernel.body.size());
  for (size_t index = 0; index < ranges.size(); ++index) {
    if (ranges[index].first == kNoIndex) continue;
    const int words = int(bitsOf(kernel.registers[index]) + 16) / 32;
    changes[ranges[index].first] += words;
    changes[ranges[index].last] -= words;
  }
  int live = 0, peak = 0;
  for (const int change : changes) peak = std::max(peak, live += change);

  // Registers are granted eight at a time, to four warps at a time.
  const uint32_t fitting = kPerBlock / roundUp(maxThreadsOf(kernel), 4 * abi::kWarpSize) / 8 * 8;
  return std::max(
      kFewest, std::min({peak + kReserved, fitting, kMost, kernel.maxRegisters.value_or(kMost)}));
}

} // namespace cuweft::ptx
