// A source file that is being mended: enough of C++'s spelling to find one's way around an error.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace cuweft::compiler {

class SourceText {
public:
  static constexpr size_t npos = std::string::npos;

  explicit SourceText(std::string text);

  const std::string &text() const { return text_; }

  // The text with spaces in place of comments, directives and what is between quotes. The body of
  // a macro is left, between two semicolons. All that follows reads this.
  const std::string &code() const { return code_; }

  // Zero beyond either end.
  char at(size_t offset) const { return offset < code_.size() ? code_[offset] : '\0'; }

  size_t offsetOf(unsigned line, unsigned column) const;

  // The first character from there on, or the last one before there, that is no space.
  size_t next(size_t offset) const;
  size_t previous(size_t offset) const;

  // The name or number that starts there.
  std::string_view wordAt(size_t offset) const;
  size_t findWord(std::string_view word, size_t begin, size_t end) const;

  // The first of these characters that is outside the brackets opened from there on.
  size_t findOutsideBrackets(std::string_view characters, size_t offset) const;

  // Where the statement or declaration around that place starts.
  size_t statementStart(size_t offset) const;

  // Edits take effect together, in edited(). They keep the line breaks of what they replace. One
  // that is made twice counts once, as Clang may report one place for each use of a template.
  void replace(size_t offset, size_t length, std::string replacement);
  void insert(size_t offset, std::string addition) { replace(offset, 0, std::move(addition)); }
  std::string edited() const;

private:
  struct Edit {
    size_t offset, length;
    std::string replacement;
    auto operator<=>(const Edit &) const = default;
  };

  std::string text_, code_;
  std::set<Edit> edits_;
};

} // namespace cuweft::compiler
