#include "analysis/kernel.h"

#include "abi/line_info.h"
#include "support/python_names.h"

#include <utility>

namespace cuweft::analysis {
namespace {

// A GPU runs a module whose debug information is damaged.
debug::FrameVariables frameVariablesOf(const ptx::Module &module) try {
  return debug::findFrameVariables(module);
} catch (const ptx::Error &) {
  return {};
}

// What decides a loop may come from a function that was not inlined.
void markPollingCallees(const ptx::Module &module,
                        std::map<const ptx::Function *, FunctionFacts> &analyses) {
  for (bool changed = true; std::exchange(changed, false);)
    for (const auto &[caller, facts] : analyses)
      for (size_t position = 0; position < caller->body.size(); ++position) {
        const Polling kind = facts.polls[position];
        if (kind == Polling::No) continue;
        for (const ptx::Operand &operand : caller->body[position].operands) {
          if (operand.kind != ptx::Operand::Kind::Function) continue;
          const auto callee = analyses.find(&module.functions[operand.index]);
          if (callee == analyses.end()) continue;
          for (Polling &each : callee->second.polls)
            changed |= std::exchange(each, std::max(each, kind)) < kind;
        }
      }
}

} // namespace

ParsedModule::ParsedModule(std::string text)
    : text(std::move(text)), module(ptx::parse(this->text)),
      frameVariables(frameVariablesOf(module)) {}

Use FunctionFacts::useOf(const ptx::Instruction &instruction) const {
  Use most = Use::Dead;
  if (!instruction.operands.empty() && isResult(instruction, 0))
    forEachLeaf(instruction.operands[0], [&](const ptx::Operand &leaf) {
      if (leaf.kind == ptx::Operand::Kind::Register) most = std::max(most, uses[leaf.index]);
    });
  return most;
}

Kernel::Kernel(const ParsedModule &parsed, const std::string &name)
    : module(parsed.module), frameVariables(parsed.frameVariables), entry(*module.findKernel(name)),
      layout(ptx::layOut(module, entry)) {
  for (const ptx::Function *function : layout.functions)
    functions.emplace(
        function,
        FunctionFacts{{module, layout, *function}, findUses(*function), findPolls(*function)});
  markPollingCallees(module, functions);
}

SourcePlace Kernel::locate(const ptx::Function &function, uint32_t position) const {
  const auto fileOf = [&](const ptx::Location &place) {
    const auto file = module.files.find(place.file);
    return file == module.files.end() ? "" : file->second;
  };
  // The compiler gives line 0 to code that it has merged from several lines.
  for (position = std::min<size_t>(position + 1, function.body.size()); position-- > 0;) {
    const uint32_t index = function.body[position].location;
    if (index == ptx::kNoIndex) break;
    const ptx::Location *place = &module.locations[index];
    while (place->inlinedAt != ptx::kNoIndex && isInPythonPackage(fileOf(*place)))
      place = &module.locations[place->inlinedAt];
    if (!place->line) continue;
    const bool isInCub = place->column == abi::kColumnOfCub;
    return {fileOf(*place), place->line, isInCub ? 0 : place->column, isInCub};
  }
  return {};
}

} // namespace cuweft::analysis
