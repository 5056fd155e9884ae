#include "ptx/lexer.h"

#include "ptx/error.h"

#include <algorithm>

namespace cuweft::ptx {
namespace {

constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool isLetter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
constexpr bool isWordPart(char c) { return isLetter(c) || isDigit(c) || c == '_' || c == '$'; }

} // namespace

Lexer::Lexer(std::string_view text, uint32_t firstLine)
    : text_(text), line_(firstLine), lastLine_(firstLine) {
  if (text.starts_with("\xEF\xBB\xBF")) position_ = 3;
  take();
}

Token Lexer::take() {
  const Token taken = next_;
  lastLine_ = taken.line;
  lastEnd_ = position_;
  skipSpaceAndComments();
  const size_t start = position_;
  next_.kind = skipToken();
  next_.text = {text_.data() + start, position_ - start};
  next_.line = line_;
  return taken;
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) failExpecting(quote(text));
}

std::string_view Lexer::expect(Token::Kind kind, std::string_view what) {
  if (!at(kind)) failExpecting(what);
  return take().text;
}

void Lexer::skipPast(std::string_view text) {
  while (!at(text) && !at(Token::Kind::End)) take();
  expect(text);
}

void Lexer::fail(const std::string &message) const { throw Error(lastLine_, message); }

void Lexer::failExpecting(std::string_view what) const {
  throw Error(next_.line, "expected " + std::string(what) + " but found " +
                              (at(Token::Kind::End) ? "the end" : quote(next_.text)));
}

void Lexer::skipSpaceAndComments() {
  for (;;) {
    const char c = charAt(position_);
    if (c == ' ' || (c >= '\t' && c <= '\r')) {
      line_ += c == '\n';
      ++position_;
    } else if (c == '#' || (c == '/' && charAt(position_ + 1) == '/')) {
      position_ = std::min(text_.find('\n', position_), text_.size());
    } else if (c == '/' && charAt(position_ + 1) == '*') {
      const size_t end = text_.find("*/", position_ + 2);
      if (end == std::string_view::npos) throw Error(line_, "a comment is never closed");
      line_ += std::count(text_.begin() + position_, text_.begin() + end, '\n');
      position_ = end + 2;
    } else {
      return;
    }
  }
}

void Lexer::skipWord(bool withDots) {
  for (++position_;; ++position_) {
    while (isWordPart(charAt(position_))) ++position_;
    if (charAt(position_) == ':' && charAt(position_ + 1) == ':')
      ++position_;
    else if (!withDots || charAt(position_) != '.' || !isWordPart(charAt(position_ + 1)))
      return;
  }
}

void Lexer::skipNumber() {
  const bool isDecimal = charAt(position_) != '0' || !isLetter(charAt(position_ + 1)) ||
                         (charAt(position_ + 1) | 0x20) == 'e';
  for (++position_;; ++position_) {
    const char c = charAt(position_);
    const bool signsExponent =
        isDecimal && (c == '+' || c == '-') && (charAt(position_ - 1) | 0x20) == 'e';
    const bool isPoint =
        c == '.' && isDecimal && (!isLetter(charAt(position_ + 1)) || charAt(position_ + 1) == 'e');
    if (!isWordPart(c) && !isPoint && !signsExponent) return;
  }
}

void Lexer::skipString() {
  for (++position_; charAt(position_) != '"'; position_ += charAt(position_) == '\\' ? 2 : 1)
    if (position_ >= text_.size() || text_[position_] == '\n')
      throw Error(line_, "a string is never closed");
  ++position_;
}

Token::Kind Lexer::skipToken() {
  using Kind = Token::Kind;
  if (position_ == text_.size()) return Kind::End;
  const char c = text_[position_], second = charAt(position_ + 1);
  if (isDigit(c) || (c == '.' && isDigit(second))) {
    skipNumber();
    return Kind::Number;
  }
  if (isWordPart(c) || ((c == '%' || c == '.') && isWordPart(second))) {
    skipWord(c != '.');
    return c == '.' ? Kind::Directive : Kind::Word;
  }
  if (c == '"') {
    skipString();
    return Kind::String;
  }
  if (c < '!' || c > '~')
    throw Error(line_, "unexpected byte " + std::to_string(uint8_t(c)) + ": PTX is ASCII text");
  const bool isDoubled = second == c && (c == '<' || c == '>' || c == '&' || c == '|');
  const bool isComparison = second == '=' && (c == '<' || c == '>' || c == '=' || c == '!');
  position_ += isDoubled || isComparison ? 2 : 1;
  return Kind::Punctuation;
}

} // namespace cuweft::ptx
