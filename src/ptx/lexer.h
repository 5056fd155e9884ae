// Cuts PTX into tokens, one ahead of the parser.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cuweft::ptx {

struct Token {
  enum class Kind : uint8_t {
    End,
    Word,      // A name with all that dots join to it: %tid.x, ld.shared::cta.u32
    Directive, // One dot and one word: .reg
    Number,
    String, // With its quotes.
    Punctuation,
  };

  Kind kind = Kind::End;
  std::string_view text;
  uint32_t line = 1;
};

// Every member that expects something throws Error if it is not there.
class Lexer {
public:
  explicit Lexer(std::string_view text, uint32_t firstLine = 1);

  const Token &peek() const { return next_; }
  bool at(Token::Kind kind) const { return next_.kind == kind; }
  bool at(std::string_view text) const { return next_.text == text; }

  Token take();
  bool accept(std::string_view text) { return at(text) && (take(), true); }
  void expect(std::string_view text);
  std::string_view expect(Token::Kind kind, std::string_view what);
  // Takes everything up to the next such token, and that too.
  void skipPast(std::string_view text);

  // Offsets in the text: where the next token starts, and where the last one ended.
  uint32_t nextOffset() const { return next_.text.data() - text_.data(); }
  uint32_t lastEnd() const { return lastEnd_; }
  // The line of the last token taken.
  uint32_t line() const { return lastLine_; }

  [[noreturn]] void fail(const std::string &message) const;
  [[noreturn]] void failExpecting(std::string_view what) const;

private:
  char charAt(size_t offset) const { return offset < text_.size() ? text_[offset] : '\0'; }
  void skipSpaceAndComments();
  void skipWord(bool withDots);
  void skipNumber();
  void skipString();
  Token::Kind skipToken();

  std::string_view text_;
  size_t position_ = 0;
  uint32_t line_, lastLine_, lastEnd_ = 0;
  Token next_;
};

} // namespace cuweft::ptx
