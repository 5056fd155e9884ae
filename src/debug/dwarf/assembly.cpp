#include "debug/dwarf/assembly.h"

#include <utility>

namespace cuweft::debug {
namespace {

using namespace dwarf;

constexpr char kUnitLabel[] = ".Lweft_unit", kAbbreviationsLabel[] = ".Lweft_abbreviations";

} // namespace

Directives &Directives::add(std::string_view directive, std::string_view operands) {
  text_.append(directive).append(" ").append(operands).append("\n");
  return *this;
}

Directives &Directives::bytes(std::string_view raw) {
  std::string literal = "\"";
  for (const uint8_t c : raw)
    if (std::isalnum(c) || c == '_')
      literal += char(c);
    else
      literal += {'\\', char('0' + c / 64), char('0' + c / 8 % 8), char('0' + c % 8)};
  return add(".ascii", literal + '"');
}

Directives &Directives::label(std::string_view name) {
  text_.append(name).append(":\n");
  return *this;
}

Directives &Directives::counted(const Directives &data) {
  // Counts may nest, so each needs labels of its own.
  static thread_local unsigned count = 0;
  const std::string start = ".Lweft_data" + std::to_string(++count), end = start + "_end";
  return word(end + '-' + start).label(start).append(data).label(end);
}

Directives &Directives::append(const Directives &more) {
  text_ += more.text_;
  return *this;
}

Directives &Directives::debugSection(std::string_view name, std::string_view start) {
  return add(".pushsection", std::string(name) + ",\"\",%progbits,unique,1000").label(start);
}

EntryText &EntryText::add(Attribute name, Form form, const Directives &value) {
  shape_.insert(shape_.end(), {name, form});
  values_.append(value);
  return *this;
}

EntryText &EntryText::string(Attribute name, std::string_view text) {
  return add(name, DW_FORM_string, Directives().string(text));
}

EntryText &EntryText::number(Attribute name, uint64_t value) {
  return add(name, DW_FORM_udata, Directives().unsignedLeb(value));
}

EntryText &EntryText::address(Attribute name, std::string_view label) {
  return add(name, DW_FORM_addr, Directives().address(label));
}

EntryText &EntryText::reference(Attribute name, std::string_view label) {
  return add(name, DW_FORM_ref4, Directives().word(std::string(label) + '-' + kUnitLabel));
}

EntryText &EntryText::block(Attribute name, const Directives &data) {
  return add(name, DW_FORM_block4, Directives().counted(data));
}

void UnitText::write(const EntryText &entry, std::string_view label, bool hasChildren) {
  std::vector<unsigned> abbreviation{entry.tag_, hasChildren};
  abbreviation.insert(abbreviation.end(), entry.shape_.begin(), entry.shape_.end());
  const auto [known, isNew] = codes_.emplace(abbreviation, codes_.size() + 1);
  if (isNew) {
    abbreviations_.unsignedLeb(known->second);
    for (const unsigned field : abbreviation) abbreviations_.unsignedLeb(field);
    abbreviations_.byte(0).byte(0);
  }
  if (!label.empty()) entries_.label(label);
  entries_.unsignedLeb(known->second).append(entry.values_);
}

Directives UnitText::sections() const {
  Directives unit, all;
  unit.add(".2byte", "2").word(kAbbreviationsLabel).byte(sizeof(void *)).append(entries_);
  all.debugSection(".debug_abbrev", kAbbreviationsLabel).append(abbreviations_).byte(0);
  all.add(".popsection").debugSection(".debug_info", kUnitLabel).counted(unit);
  return all.add(".popsection");
}

unsigned LineTableText::numberOf(const std::string &path) {
  const auto [known, isNew] = numbers_.emplace(path, numbers_.size() + 1);
  if (isNew) files_.string(path).byte(0).byte(0).byte(0); // No folder, time or size.
  return known->second;
}

void LineTableText::moveTo(std::string_view label) {
  program_.byte(DW_LNS_extended_op).byte(1 + sizeof(void *)).byte(DW_LNE_set_address);
  program_.address(label);
}

void LineTableText::addRow(std::string_view label, const std::string &path, uint32_t line,
                           Row kind) {
  moveTo(label);
  program_.byte(DW_LNS_set_file).unsignedLeb(numberOf(path));
  program_.byte(DW_LNS_advance_line).signedLeb(line - std::exchange(line_, line));
  const bool stops = kind != Row::Continues;
  if (stops != std::exchange(stops_, stops)) program_.byte(DW_LNS_negate_stmt);
  if (kind == Row::EndsPrologue) program_.byte(DW_LNS_set_prologue_end);
  program_.byte(DW_LNS_copy);
}

void LineTableText::endSequence(std::string_view label) {
  moveTo(label);
  program_.byte(DW_LNS_extended_op).byte(1).byte(DW_LNE_end_sequence);
  line_ = 1;
  stops_ = true;
}

Directives LineTableText::section() const {
  constexpr unsigned kOperandCounts[] = {0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};
  Directives header, table, all;
  // The size of an instruction, that rows stop at first, and a range of special opcodes, unused.
  header.byte(1).byte(true).byte(0).byte(1).byte(std::size(kOperandCounts) + 1);
  for (const unsigned count : kOperandCounts) header.byte(count);
  header.byte(0).append(files_).byte(0);
  table.add(".2byte", "2").counted(header).append(program_);
  return all.debugSection(".debug_line", kLabel).counted(table).add(".popsection");
}

} // namespace cuweft::debug
