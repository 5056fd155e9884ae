// The tokens that the preprocessor hands to the parser, and the edits that remedies make to them.
// No text changes, so messages and debug information fit the source. An edit inside a macro holds
// for one expansion of it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <clang/Lex/Preprocessor.h>

namespace cuweft::compiler {

struct Edit {
  enum Kind : uint8_t {
    Before,  // Inserts the text.
    After,   // Likewise.
    Replace, // With no text, it removes the token.
    Forgive, // An error at this token is no error.
    Defer,   // The template that is named here is parsed when it is instantiated.
    Resume,  // That template ends here.
  };

  Kind kind;
  size_t token;
  std::string text;
};

class Tokens {
public:
  static constexpr size_t kNone = SIZE_MAX / 2;

  Tokens(clang::Preprocessor &preprocessor, clang::LangOptions &language);

  // An edit as a line that a later compilation, of either side, understands.
  std::string serialise(const Edit &edit);
  void load(llvm::StringRef line);

  bool isForgiven(clang::SourceLocation place) const { return forgiven_.contains(place); }

  // These see the tokens as they were before any edit. Outside the source, each is an end of file.
  size_t size() const { return seen_.size(); }
  const clang::Token &operator[](size_t at) const { return at < size() ? seen_[at] : end_; }
  std::string spelling(size_t at) const { return preprocessor_.getSpelling((*this)[at]); }

  // A token that an edit inserted counts as the one that it was attached to.
  size_t indexOf(clang::SourceLocation place);

  // The first of those kinds from there on that is in no further brackets. The search ends at a
  // bracket that closes an earlier one.
  size_t find(size_t from, std::initializer_list<clang::tok::TokenKind> kinds) const;
  size_t closingParenthesis(size_t open) const { return find(open + 1, {clang::tok::r_paren}); }
  size_t openingParenthesis(size_t close) const;

private:
  void watch(clang::Token &token);
  void apply(const std::vector<Edit> &edits, clang::Token &token);
  void lex(llvm::StringRef text, clang::SourceLocation anchor, std::vector<clang::Token> &into);
  unsigned offsetOf(clang::SourceLocation place) const;
  uint64_t fingerprint(clang::SourceLocation place);

  clang::Preprocessor &preprocessor_;
  clang::LangOptions &language_;
  clang::Token end_;
  std::vector<clang::Token> seen_;
  llvm::BumpPtrAllocator inserted_;
  size_t indexed_ = 0;
  llvm::DenseMap<clang::SourceLocation, size_t> indexes_;
  llvm::DenseMap<clang::SourceLocation, uint64_t> fingerprints_;
  // By the token's offset in its file, which is quick to get, and then by its fingerprint.
  std::map<unsigned, std::map<uint64_t, std::vector<Edit>>> edits_;
  llvm::DenseSet<clang::SourceLocation> forgiven_;
};

} // namespace cuweft::compiler
