#include "compiler/dialect/tokens.h"

#include <sstream>

#include <llvm/ADT/StableHashing.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

using namespace clang;

namespace cuweft::compiler {

Tokens::Tokens(Preprocessor &preprocessor, LangOptions &language)
    : preprocessor_(preprocessor), language_(language) {
  end_.startToken();
  end_.setKind(tok::eof);
  // The token is the parser's own, which has not looked at it yet.
  preprocessor.setTokenWatcher([this](const Token &token) { watch(const_cast<Token &>(token)); });
}

std::string Tokens::serialise(const Edit &edit) {
  const SourceLocation place = (*this)[edit.token].getLocation();
  return llvm::formatv("{0} {1} {2} {3}", offsetOf(place), fingerprint(place), unsigned(edit.kind),
                       llvm::toHex(edit.text));
}

void Tokens::load(llvm::StringRef line) {
  unsigned offset = 0, kind = 0;
  uint64_t print = 0;
  std::string text;
  std::istringstream(line.str()) >> offset >> print >> kind >> text;
  edits_[offset][print].push_back({Edit::Kind(kind), kNone, llvm::fromHex(text)});
}

size_t Tokens::indexOf(SourceLocation place) {
  for (; indexed_ < size(); ++indexed_) indexes_[seen_[indexed_].getLocation()] = indexed_;
  return indexes_.lookup_or(place, kNone);
}

size_t Tokens::find(size_t from, std::initializer_list<tok::TokenKind> kinds) const {
  for (int depth = 0; from < size() && depth >= 0; ++from) {
    const Token &token = seen_[from];
    if (depth == 0 && llvm::is_contained(kinds, token.getKind())) return from;
    depth += int(token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace)) -
             int(token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace));
  }
  return kNone;
}

size_t Tokens::openingParenthesis(size_t close) const {
  if ((*this)[close].isNot(tok::r_paren)) return kNone;
  for (int depth = 0; close < size(); --close) {
    depth += int(seen_[close].is(tok::r_paren)) - int(seen_[close].is(tok::l_paren));
    if (depth == 0) return close;
  }
  return kNone;
}

void Tokens::watch(Token &token) {
  seen_.push_back(token);
  if (edits_.empty() || token.getLocation().isInvalid()) return;
  const auto near = edits_.find(offsetOf(token.getLocation()));
  if (near == edits_.end()) return;
  const auto edits = near->second.find(fingerprint(token.getLocation()));
  if (edits != near->second.end()) apply(edits->second, token);
}

void Tokens::apply(const std::vector<Edit> &edits, Token &token) {
  const SourceLocation place = token.getLocation();
  std::vector<Token> before, itself = {token}, after;
  for (const auto &[kind, unused, text] : edits) {
    switch (kind) {
    case Edit::Before: lex(text, place, before); break;
    case Edit::After: lex(text, place, after); break;
    case Edit::Replace:
      itself.clear();
      lex(text, place, itself);
      break;
    case Edit::Forgive: forgiven_.insert(place); break;
    case Edit::Defer:
    case Edit::Resume: language_.DelayedTemplateParsing = kind == Edit::Defer; break;
    }
  }
  const auto all = llvm::to_vector(llvm::concat<Token>(before, itself, after));

  // While the parser tries one reading of several, the token has been saved for the next.
  if (preprocessor_.isBacktrackEnabled() && preprocessor_.IsPreviousCachedToken(token))
    preprocessor_.ReplacePreviousCachedToken(ArrayRef(all).take_front());
  if (all.empty()) return preprocessor_.Lex(token);
  token = all.front();
  // EnterToken would put them before a token that the parser is only peeking at.
  if (all.size() > 1)
    preprocessor_.EnterTokenStream(ArrayRef(all).drop_front().copy(inserted_),
                                   /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
}

// Each token gets a place of its own, as if a macro at the anchor had made it.
void Tokens::lex(llvm::StringRef text, SourceLocation anchor, std::vector<Token> &into) {
  Lexer lexer(SourceLocation(), language_, text.begin(), text.begin(), text.end());
  for (Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);) {
    const llvm::StringRef spelling(lexer.getBufferLocation() - token.getLength(),
                                   token.getLength());
    preprocessor_.CreateString(spelling, token, anchor, anchor);
    if (token.is(tok::raw_identifier)) preprocessor_.LookUpIdentifierInfo(token);
    indexes_[token.getLocation()] = size() - 1;
    into.push_back(token);
  }
}

unsigned Tokens::offsetOf(SourceLocation place) const {
  const SourceManager &sources = preprocessor_.getSourceManager();
  return sources.getFileOffset(sources.getExpansionLoc(place));
}

// It tells one token from all others, and is the same in each compilation that reaches the token
// through the same includes and macros.
uint64_t Tokens::fingerprint(SourceLocation place) {
  if (place.isInvalid()) return 0;
  if (const uint64_t known = fingerprints_.lookup(place)) return known;
  const SourceManager &sources = preprocessor_.getSourceManager();
  const auto [file, offset] = sources.getDecomposedLoc(place);
  uint64_t print = 0;
  if (place.isMacroID())
    print = llvm::stable_hash_combine(
        fingerprint(sources.getImmediateSpellingLoc(place)),
        fingerprint(sources.getImmediateExpansionRange(place).getBegin()));
  else if (const auto entry = sources.getFileEntryRefForID(file))
    print = llvm::stable_hash_combine(llvm::xxh3_64bits(entry->getName()), offset,
                                      fingerprint(sources.getIncludeLoc(file)));
  else // The command line or a pasted token, whose line depends on the side.
    print = sources.getColumnNumber(file, offset);
  return fingerprints_[place] = print;
}

} // namespace cuweft::compiler
