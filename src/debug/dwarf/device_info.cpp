#include "debug/dwarf/device_info.h"

#include <set>

namespace cuweft::debug {

using namespace dwarf;

DeviceInfo::DeviceInfo(const ptx::Module &module) : module_(module) {
  for (const ptx::Function &function : module.functions)
    for (const auto &[name, position] : function.marks) marks_[name] = {&function, position};
  for (uint32_t index = 0; index < module.variables.size(); ++index)
    variables_[module.variables[index].name] = index;
  for (const ptx::DebugUnit &unit : module.debugUnits) {
    if (unit.entries.empty()) continue;
    for (const Entry &entry : units_.emplace_back(readEntries(module, unit)))
      if (const Mark *start = markOf(entry, DW_AT_low_pc); start && entry.tag == DW_TAG_subprogram)
        functions_[start->function] = &entry;
  }
}

const Entry *DeviceInfo::entryOf(const ptx::Function &function) const {
  const auto found = functions_.find(&function);
  return found == functions_.end() ? nullptr : found->second;
}

const DeviceInfo::Mark *DeviceInfo::markOf(const Entry &entry, dwarf::Attribute which) const {
  const Attribute *address = entry.find(which);
  const auto found = address ? marks_.find(address->symbol) : marks_.end();
  return found == marks_.end() ? nullptr : &found->second;
}

std::optional<uint32_t> DeviceInfo::findVariable(const std::string &name) const {
  const auto found = variables_.find(name);
  return found == variables_.end() ? std::nullopt : std::optional(found->second);
}

std::vector<Statement> DeviceInfo::statementsOf(const ptx::Function &function) const {
  if (!entryOf(function)) return {};
  std::set<uint32_t> boundaries(function.labels.begin(), function.labels.end());
  for (std::vector<const Entry *> scopes{entryOf(function)}; !scopes.empty();) {
    const Entry &scope = *scopes.back();
    scopes.pop_back();
    scopes.insert(scopes.end(), scope.children.begin(), scope.children.end());
    for (const dwarf::Attribute which : {DW_AT_low_pc, DW_AT_high_pc})
      if (const Mark *mark = markOf(scope, which)) boundaries.insert(mark->position);
  }

  std::vector<Statement> statements;
  std::optional<Statement> prologueEnd;
  bool crossedBoundary = false;
  for (uint32_t position = 0; position < function.body.size(); ++position) {
    crossedBoundary |= boundaries.contains(position);
    if (function.body[position].location == ptx::kNoIndex) continue;
    const ptx::Location &place = module_.locations[function.body[position].location];
    if (!place.line) continue;
    const Statement statement{position, place.file, place.line};
    // The prologue is what has the function's line and no column.
    if (statements.empty() && !place.column) {
      prologueEnd = statement;
    } else if (std::exchange(crossedBoundary, false) || statements.empty() ||
               statements.back().line != place.line || statements.back().file != place.file) {
      statements.push_back(statement);
    }
  }
  if (statements.empty() && prologueEnd) statements.push_back(*prologueEnd);
  return statements;
}

} // namespace cuweft::debug
