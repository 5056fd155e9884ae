// The DWARF in a PTX module, as a tree.
#pragma once

#include "ptx/module.h"

#include <llvm/BinaryFormat/Dwarf.h>

#include <deque>
#include <span>

namespace cuweft::debug {

namespace dwarf = llvm::dwarf;

struct Entry;

struct Attribute {
  dwarf::Attribute name;
  dwarf::Form form;
  std::string bytes;   // Without a block's length or a string's end.
  uint64_t number = 0; // Of a constant. That of a file is a key of ptx::Module::files.
  std::string symbol;  // An address, or the first one in a block.
  const Entry *target = nullptr;
};

struct Entry {
  dwarf::Tag tag;
  const Entry *parent = nullptr;
  std::vector<Attribute> attributes;
  std::vector<const Entry *> children;

  const Attribute *find(dwarf::Attribute name) const;
  // Also looks in the declaration that this completes.
  const Attribute *findInherited(dwarf::Attribute name) const;
  // Its type, without typedefs and qualifiers. Null for void.
  const Entry *plainType() const;
};

// The first entry is the unit's own. Throws ptx::Error.
std::deque<Entry> readEntries(const ptx::Module &module, const ptx::DebugUnit &unit);

} // namespace cuweft::debug
