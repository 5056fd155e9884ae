#include "compiler/dialect/source_text.h"

#include <algorithm>
#include <cctype>

namespace cuweft::compiler {
namespace {

constexpr char kSpace[] = " \t\r\n\f\v";

bool isWordCharacter(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_'; }

void blank(std::string &code, size_t begin, size_t end) {
  for (size_t at = begin; at < std::min(end, code.size()); ++at)
    if (code[at] != '\n') code[at] = ' ';
}

void joinContinuedLines(std::string &code) {
  for (size_t at = code.find('\\'); at != std::string::npos; at = code.find('\\', at + 1)) {
    const size_t end = code.find_first_not_of('\r', at + 1);
    if (end != std::string::npos && code[end] == '\n')
      code.replace(at, end + 1 - at, end + 1 - at, ' ');
  }
}

// The offset of the quote that closes the literal that opens there.
size_t closingQuote(const std::string &code, size_t open) {
  if (code[open] == '"' && open > 0 && code[open - 1] == 'R') {
    const std::string ending = ')' + code.substr(open + 1, code.find('(', open) - open - 1) + '"';
    if (const size_t end = code.find(ending, open); end != std::string::npos)
      return end + ending.size() - 1;
  }
  size_t at = open + 1;
  while (at < code.size() && code[at] != code[open] && code[at] != '\n')
    at += code[at] == '\\' ? 2 : 1;
  return at;
}

bool separatesDigits(const std::string &code, size_t at) {
  while (at > 0 && (isWordCharacter(code[at - 1]) || code[at - 1] == '\'')) --at;
  return std::isdigit(static_cast<unsigned char>(code[at]));
}

void blankCommentsAndLiterals(std::string &code) {
  for (size_t at = 0; at < code.size(); ++at) {
    if (code.compare(at, 2, "//") == 0) {
      blank(code, at, code.find('\n', at));
    } else if (code.compare(at, 2, "/*") == 0) {
      blank(code, at, std::min(code.find("*/", at + 2), code.size()) + 2);
    } else if (code[at] == '"' || (code[at] == '\'' && !separatesDigits(code, at))) {
      const size_t end = closingQuote(code, at);
      blank(code, at + 1, end);
      at = end;
    }
  }
}

void blankDirective(std::string &code, size_t hash, size_t end) {
  const size_t keyword = code.find_first_not_of(" \t", hash + 1);
  if (keyword >= end || code.compare(keyword, 6, "define") != 0) return blank(code, hash, end);
  size_t body = std::min(code.find_first_not_of(" \t", keyword + 6), end);
  while (body < end && isWordCharacter(code[body])) ++body;
  if (body < end && code[body] == '(') body = std::min(code.find(')', body), end - 1) + 1;
  blank(code, hash, body);
  code[hash] = ';';
  if (end < code.size()) code[end] = ';';
}

std::string codeOf(std::string code) {
  if (code.starts_with("\xef\xbb\xbf")) blank(code, 0, 3);
  joinContinuedLines(code);
  blankCommentsAndLiterals(code);
  for (size_t line = 0; line < code.size();) {
    const size_t end = std::min(code.find('\n', line), code.size());
    const size_t first = code.find_first_not_of(" \t", line);
    if (first < end && code[first] == '#') blankDirective(code, first, end);
    line = end + 1;
  }
  return code;
}

} // namespace

SourceText::SourceText(std::string text) : text_(std::move(text)), code_(codeOf(text_)) {}

size_t SourceText::offsetOf(unsigned line, unsigned column) const {
  size_t offset = 0;
  for (; line > 1 && offset < text_.size(); --line)
    offset = std::min(text_.find('\n', offset), text_.size()) + 1;
  return std::min<size_t>(offset + std::max(column, 1U) - 1, text_.size());
}

size_t SourceText::next(size_t offset) const {
  return std::min(code_.find_first_not_of(kSpace, offset), code_.size());
}

size_t SourceText::previous(size_t offset) const {
  return offset == 0 || offset == npos ? npos : code_.find_last_not_of(kSpace, offset - 1);
}

std::string_view SourceText::wordAt(size_t offset) const {
  size_t end = offset;
  while (isWordCharacter(at(end))) ++end;
  return end == offset ? std::string_view() : std::string_view(code_).substr(offset, end - offset);
}

size_t SourceText::findWord(std::string_view word, size_t begin, size_t end) const {
  for (size_t found = code_.find(word, begin); found < end; found = code_.find(word, found + 1))
    if (!isWordCharacter(at(found - 1)) && wordAt(found) == word) return found;
  return npos;
}

size_t SourceText::findOutsideBrackets(std::string_view characters, size_t offset) const {
  for (int depth = 0; offset < code_.size() && depth >= 0; ++offset) {
    const char c = code_[offset];
    if (depth == 0 && characters.find(c) != npos) return offset;
    depth += int(c == '(' || c == '[' || c == '{') - int(c == ')' || c == ']' || c == '}');
  }
  return npos;
}

size_t SourceText::statementStart(size_t offset) const {
  const size_t boundary = offset == 0 ? npos : code_.find_last_of(";{}", offset - 1);
  size_t start = next(boundary + 1);
  // Labels, such as "public:", are no part of it.
  for (size_t colon; at(colon = next(start + wordAt(start).size())) == ':' && at(colon + 1) != ':';)
    start = next(colon + 1);
  return start;
}

void SourceText::replace(size_t offset, size_t length, std::string replacement) {
  if (offset > text_.size()) return;
  const std::string_view old = std::string_view(text_).substr(offset, length);
  for (size_t at = old.find('\n'); at != npos; at = old.find('\n', at + 1))
    replacement += code_[offset + at] == '\n' ? "\n" : "\\\n";
  edits_.insert({offset, old.size(), std::move(replacement)});
}

std::string SourceText::edited() const {
  std::string result;
  size_t copied = 0;
  for (const auto &[offset, length, replacement] : edits_) {
    if (offset < copied) continue; // It overlaps another, and is made on the next try if need be.
    result += text_.substr(copied, offset - copied) + replacement;
    copied = offset + length;
  }
  return result + text_.substr(copied);
}

} // namespace cuweft::compiler
