// Writes DWARF 2 as assembler directives.
#pragma once

#include <llvm/BinaryFormat/Dwarf.h>

#include <map>
#include <string>
#include <vector>

namespace cuweft::debug {

namespace dwarf = llvm::dwarf;

// Data, which may refer to labels.
class Directives {
public:
  Directives &byte(unsigned value) { return add(".byte", std::to_string(value)); }
  Directives &unsignedLeb(uint64_t value) { return add(".uleb128", std::to_string(value)); }
  Directives &signedLeb(int64_t value) { return add(".sleb128", std::to_string(value)); }
  Directives &word(std::string_view expression) { return add(".4byte", expression); }
  Directives &address(std::string_view label) { return add(".8byte", label); }
  Directives &bytes(std::string_view raw);
  Directives &string(std::string_view text) { return bytes(text).byte(0); }
  Directives &label(std::string_view name);
  // The data, after its length in four bytes.
  Directives &counted(const Directives &data);
  Directives &append(const Directives &more);
  Directives &add(std::string_view directive, std::string_view operands = {});
  // Apart from the sections that LLVM writes into the same object, and counts offsets in.
  Directives &debugSection(std::string_view name, std::string_view label);

  bool empty() const { return text_.empty(); }
  const std::string &text() const { return text_; }

private:
  std::string text_;
};

// One entry of .debug_info, without its children.
class EntryText {
public:
  explicit EntryText(dwarf::Tag tag) : tag_(tag) {}

  EntryText &add(dwarf::Attribute name, dwarf::Form form, const Directives &value);
  EntryText &string(dwarf::Attribute name, std::string_view text);
  EntryText &number(dwarf::Attribute name, uint64_t value);
  EntryText &address(dwarf::Attribute name, std::string_view label);
  EntryText &reference(dwarf::Attribute name, std::string_view label);
  EntryText &block(dwarf::Attribute name, const Directives &data);

private:
  friend class UnitText;

  dwarf::Tag tag_;
  std::vector<unsigned> shape_; // Names and forms in turn.
  Directives values_;
};

// One unit of .debug_info, with the abbreviations that it turns out to need.
class UnitText {
public:
  // The entries up to the matching close() are its children.
  void open(const EntryText &entry, std::string_view label = {}) { write(entry, label, true); }
  void close() { entries_.byte(0); }
  void leaf(const EntryText &entry, std::string_view label = {}) { write(entry, label, false); }

  Directives sections() const;

private:
  void write(const EntryText &entry, std::string_view label, bool hasChildren);

  std::map<std::vector<unsigned>, unsigned> codes_;
  Directives abbreviations_, entries_;
};

class LineTableText {
public:
  static constexpr char kLabel[] = ".Lweft_lines";

  // The number by which entries refer to the file.
  unsigned numberOf(const std::string &path);

  enum class Row { Continues, Stops, EndsPrologue };
  void addRow(std::string_view label, const std::string &path, uint32_t line, Row kind);
  void endSequence(std::string_view label);

  Directives section() const;

private:
  void moveTo(std::string_view label);

  std::map<std::string, unsigned> numbers_;
  Directives files_, program_;
  int64_t line_ = 1;
  bool stops_ = true;
};

} // namespace cuweft::debug
