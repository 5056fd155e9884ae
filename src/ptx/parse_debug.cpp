// Source lines: .file, .loc, and the names of inlined functions. DWARF is kept as text.
#include "ptx/parser.h"

namespace cuweft::ptx {
namespace {

// Deeper inlining keeps its lines, but not the chain of callers.
constexpr uint32_t kDeepestInlining = 256;

std::string unescape(std::string_view literal) {
  std::string text;
  for (size_t i = 1; i + 1 < literal.size(); ++i) {
    if (literal[i] != '\\') {
      text += literal[i];
      continue;
    }
    const std::string_view digits = literal.substr(++i, 3);
    if (digits.size() == 3 && digits.find_first_not_of("01234567") == std::string_view::npos) {
      text += char((digits[0] - '0') * 64 + (digits[1] - '0') * 8 + (digits[2] - '0'));
      i += 2;
    } else {
      text += literal[i];
    }
  }
  return text;
}

} // namespace

// .file index {"folder"} "name" {, time, size}
void Parser::parseFile() {
  const uint32_t index = parseCount(lexer_);
  std::string path = unescape(lexer_.expect(Token::Kind::String, "a file name"));
  if (lexer_.at(Token::Kind::String)) {
    const std::string name = unescape(lexer_.take().text);
    path = name.starts_with('/') ? name : path + '/' + name;
  }
  while (lexer_.accept(",")) lexer_.expect(Token::Kind::Number, "a number");
  module_.files[index] = std::move(path);
}

// .loc file line column {, function_name label{+offset}, inlined_at file line column}
void Parser::parseLocation() {
  const auto parsePlace = [&] {
    return Place{parseCount(lexer_), parseCount(lexer_), parseCount(lexer_)};
  };
  const auto add = [&](Place place, Location location) {
    location.file = place[0];
    location.line = place[1];
    location.column = place[2];
    module_.locations.push_back(std::move(location));
    kInstructions.check(module_.locations.size(), lexer_.line());
    return uint32_t(module_.locations.size() - 1);
  };

  const Place place = parsePlace();
  Location location;
  uint32_t depth = 0;
  while (lexer_.accept(",")) {
    if (lexer_.accept("function_name")) {
      location.function = lexer_.take().text;
      parseOffset();
      continue;
    }
    lexer_.expect("inlined_at");
    const Place call = parsePlace();
    if (!places_.contains(call)) places_[call] = {add(call, {}), 0};
    if (const SeenPlace caller = places_[call]; caller.depth < kDeepestInlining) {
      location.inlinedAt = caller.location;
      depth = caller.depth + 1;
    }
  }
  location_ = add(place, std::move(location));
  places_[place] = {location_, depth};
}

void Parser::parseSection() {
  const std::string_view name = lexer_.take().text;
  if (name == ".debug_str") return parseDebugStrings();
  if (!module_.isForDebugging) return lexer_.skipPast("}");
  if (name == ".debug_abbrev") return parseDwarf(&DebugUnit::abbreviations);
  if (name == ".debug_info") return parseDwarf(&DebugUnit::entries);
  if (name == ".debug_files" && !module_.debugUnits.empty()) return parseDebugFiles();
  lexer_.skipPast("}");
}

// A unit's two sections come in either order.
void Parser::parseDwarf(std::string DebugUnit::*section) {
  std::vector<DebugUnit> &units = module_.debugUnits;
  if (units.empty() || !(units.back().*section).empty()) units.emplace_back();
  lexer_.expect("{");
  std::string &text = units.back().*section;
  while (!lexer_.at("}") && !lexer_.at(Token::Kind::End)) {
    const bool startsLine = lexer_.peek().line != lexer_.line();
    text.append(startsLine ? "\n" : " ").append(lexer_.take().text);
  }
  lexer_.expect("}");
}

// Our linker's own section: { .b32 number in the DWARF, number in the module ... }
void Parser::parseDebugFiles() {
  for (lexer_.expect("{"); !lexer_.accept("}");) {
    lexer_.expect(".b32");
    const uint32_t number = parseCount(lexer_);
    lexer_.expect(",");
    module_.debugUnits.back().files[number] = parseCount(lexer_);
  }
}

void Parser::parseDebugStrings() {
  lexer_.expect("{");
  std::string *open = nullptr;
  while (!lexer_.at("}") && !lexer_.at(Token::Kind::End)) {
    if (lexer_.at(Token::Kind::Word)) {
      open = &module_.debugStrings[std::string(lexer_.take().text)];
    } else if (!lexer_.at(Token::Kind::Number)) {
      lexer_.take();
    } else if (const char c = char(parseCount(lexer_)); c && open) {
      *open += c;
    } else {
      open = nullptr;
    }
  }
  lexer_.expect("}");
}

} // namespace cuweft::ptx
