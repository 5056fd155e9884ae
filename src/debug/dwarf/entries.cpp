#include "debug/dwarf/entries.h"

#include "ptx/constants.h"

#include <algorithm>
#include <unordered_map>

namespace cuweft::debug {
namespace {

using namespace dwarf;
using ptx::Token;

// Bounds the chains of references that are followed, and the depth of the tree.
constexpr unsigned kDeepest = 512;

[[noreturn]] void fail(const std::string &problem) {
  throw ptx::Error(0, "the debug information " + problem);
}

// The bytes that a section's .b8 to .b64 directives stand for.
class Section {
public:
  explicit Section(std::string_view text) {
    unsigned width = 1;
    for (ptx::Lexer lexer(text); !lexer.at(Token::Kind::End);) {
      if (lexer.accept(",")) continue;
      const std::string_view word = lexer.peek().text;
      if (word == ".b8" || word == ".b16" || word == ".b32" || word == ".b64") {
        width = std::stoi(std::string(lexer.take().text.substr(2))) / 8;
        continue;
      }
      uint64_t value = 0;
      if (lexer.at(Token::Kind::Word) || lexer.at(Token::Kind::Directive)) {
        lexer.take();
        if (lexer.accept(":")) continue;
        symbols_[bytes_.size()] = word;
        if (lexer.accept("+") || lexer.accept("-")) lexer.take();
      } else {
        value = ptx::parseConstant(lexer).bits;
      }
      for (unsigned i = 0; i < width; ++i) bytes_ += char(value >> 8 * i);
    }
  }

  size_t offset() const { return offset_; }
  bool atEnd() const { return offset_ == bytes_.size(); }
  std::string since(size_t start) const { return bytes_.substr(start, offset_ - start); }

  std::string take(uint64_t count) {
    if (count > bytes_.size() - offset_) fail("is cut short");
    return since(std::exchange(offset_, offset_ + count));
  }

  uint64_t fixed(unsigned count) {
    uint64_t value = 0;
    for (unsigned shift = 0; const uint8_t byte : take(count)) {
      value |= uint64_t{byte} << shift;
      shift += 8;
    }
    return value;
  }

  uint64_t leb128() {
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      const uint64_t byte = fixed(1);
      if (shift < 64) value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
  }

  std::string string() {
    std::string text = take(bytes_.find('\0', offset_) - offset_);
    take(1);
    return text;
  }

  std::string firstSymbolSince(size_t start) const {
    const auto found = symbols_.lower_bound(start);
    return found != symbols_.end() && found->first < offset_ ? found->second : "";
  }

private:
  std::string bytes_;
  std::map<size_t, std::string> symbols_;
  size_t offset_ = 0;
};

struct Abbreviation {
  Entry blank;
  bool hasChildren;
};

std::unordered_map<uint64_t, Abbreviation> readAbbreviations(Section section) {
  std::unordered_map<uint64_t, Abbreviation> all;
  while (const uint64_t code = section.atEnd() ? 0 : section.leb128()) {
    Abbreviation &abbreviation = all[code] = {{Tag(section.leb128())}, section.fixed(1) != 0};
    for (;;) {
      const uint64_t name = section.leb128();
      const auto form = Form(section.leb128());
      if (!name) break;
      abbreviation.blank.attributes.push_back({dwarf::Attribute(name), form});
    }
  }
  return all;
}

// The forms of DWARF 2, which is what PTX has.
void readValue(Section &section, const ptx::Module &module, Attribute &attribute) {
  const size_t start = section.offset();
  const auto constant = [&](uint64_t number) {
    attribute.number = number;
    attribute.bytes = section.since(start);
  };
  switch (attribute.form) {
  case DW_FORM_flag:
  case DW_FORM_data1: constant(section.fixed(1)); break;
  case DW_FORM_data2: constant(section.fixed(2)); break;
  case DW_FORM_ref4:
  case DW_FORM_strp:
  case DW_FORM_data4: constant(section.fixed(4)); break;
  case DW_FORM_addr:
  case DW_FORM_data8: constant(section.fixed(8)); break;
  case DW_FORM_sdata:
  case DW_FORM_udata: constant(section.leb128()); break;
  case DW_FORM_string: attribute.bytes = section.string(); break;
  case DW_FORM_block1: attribute.bytes = section.take(section.fixed(1)); break;
  case DW_FORM_block2: attribute.bytes = section.take(section.fixed(2)); break;
  case DW_FORM_block4: attribute.bytes = section.take(section.fixed(4)); break;
  case DW_FORM_block: attribute.bytes = section.take(section.leb128()); break;
  default: fail("has the unsupported form " + std::to_string(attribute.form));
  }
  attribute.symbol = section.firstSymbolSince(start);
  if (attribute.form != DW_FORM_strp) return;
  const auto text = module.debugStrings.find(attribute.symbol);
  attribute = {attribute.name, DW_FORM_string,
               text == module.debugStrings.end() ? "" : text->second};
}

} // namespace

const Attribute *Entry::find(dwarf::Attribute name) const {
  const auto found = std::ranges::find(attributes, name, &Attribute::name);
  return found == attributes.end() ? nullptr : &*found;
}

const Attribute *Entry::findInherited(dwarf::Attribute name) const {
  const Entry *entry = this;
  for (unsigned step = 0; entry && step < kDeepest; ++step) {
    if (const Attribute *own = entry->find(name)) return own;
    const Attribute *origin = entry->find(DW_AT_abstract_origin);
    if (!origin) origin = entry->find(DW_AT_specification);
    entry = origin ? origin->target : nullptr;
  }
  return nullptr;
}

const Entry *Entry::plainType() const {
  constexpr Tag kAliases[] = {DW_TAG_typedef, DW_TAG_const_type, DW_TAG_volatile_type,
                              DW_TAG_restrict_type};
  const Entry *entry = this;
  for (unsigned step = 0; entry && step < kDeepest; ++step) {
    const Attribute *type = entry->findInherited(DW_AT_type);
    entry = type ? type->target : nullptr;
    if (entry && !std::ranges::count(kAliases, entry->tag)) return entry;
  }
  return nullptr;
}

std::deque<Entry> readEntries(const ptx::Module &module, const ptx::DebugUnit &unit) {
  const auto abbreviations = readAbbreviations(Section(unit.abbreviations));
  Section section(unit.entries);
  section.fixed(4); // The unit's length.
  if (const uint64_t version = section.fixed(2); version > 3)
    fail("is DWARF " + std::to_string(version) + ", where PTX has DWARF 2");
  section.take(5); // Where its abbreviations are, and the size of an address.

  std::deque<Entry> entries;
  std::unordered_map<uint64_t, const Entry *> byOffset;
  std::vector<Entry *> open;
  do {
    const size_t offset = section.offset();
    const uint64_t code = section.leb128();
    if (!code && !open.empty()) {
      open.pop_back();
      continue;
    }
    const auto abbreviation = abbreviations.find(code);
    if (abbreviation == abbreviations.end()) fail("uses an abbreviation that it lacks");
    Entry &entry = entries.emplace_back(abbreviation->second.blank);
    byOffset[offset] = &entry;
    for (Attribute &attribute : entry.attributes) readValue(section, module, attribute);
    if (!open.empty()) {
      entry.parent = open.back();
      open.back()->children.push_back(&entry);
    }
    if (abbreviation->second.hasChildren) open.push_back(&entry);
    if (open.size() > kDeepest) fail("is nested too deeply");
  } while (!open.empty());

  for (Entry &entry : entries)
    for (Attribute &attribute : entry.attributes) {
      if (attribute.form == DW_FORM_ref4) attribute.target = byOffset[attribute.number];
      const bool isFile = attribute.name == DW_AT_decl_file || attribute.name == DW_AT_call_file;
      if (const auto file = unit.files.find(attribute.number); isFile && file != unit.files.end())
        attribute.number = file->second;
    }
  return entries;
}

} // namespace cuweft::debug
