// What a module's DWARF says about its functions.
#pragma once

#include "debug/dwarf/entries.h"

#include <unordered_map>

namespace cuweft::debug {

// A place where a thread can stop: the first instruction of a line, of a scope or of a jump's
// target.
struct Statement {
  uint32_t position; // In the function's body.
  uint32_t file, line;
};

class DeviceInfo {
public:
  // The module must outlive this. Throws ptx::Error.
  explicit DeviceInfo(const ptx::Module &module);

  const ptx::Module &module() const { return module_; }
  const std::deque<std::deque<Entry>> &units() const { return units_; }

  // Null for a function without debug information.
  const Entry *entryOf(const ptx::Function &function) const;
  // In order, and without the code that stores the parameters. Empty for such a function.
  std::vector<Statement> statementsOf(const ptx::Function &function) const;

  struct Mark {
    const ptx::Function *function;
    uint32_t position;
  };
  // Where an entry's DW_AT_low_pc or DW_AT_high_pc is. Null if it has none, or its code is gone.
  const Mark *markOf(const Entry &entry, dwarf::Attribute which) const;

  // The index of the module's variable with that name.
  std::optional<uint32_t> findVariable(const std::string &name) const;

private:
  const ptx::Module &module_;
  std::deque<std::deque<Entry>> units_;
  std::unordered_map<std::string_view, Mark> marks_;
  std::unordered_map<std::string_view, uint32_t> variables_;
  std::unordered_map<const ptx::Function *, const Entry *> functions_;
};

} // namespace cuweft::debug
