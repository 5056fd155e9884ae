#include <llvm/ADT/StringExtras.h>

#include "compiler/dialect/mender.h"

using namespace clang;

namespace cuweft::compiler {
namespace {

// Kernel launches.

unsigned closingAngles(const Token &token) {
  return token.is(tok::greater)                 ? 1
         : token.is(tok::greatergreater)        ? 2
         : token.is(tok::greatergreatergreater) ? 3
                                                : 0;
}

// The number of its tokens if a launch opens there.
size_t launchOpening(const Tokens &tokens, size_t at) {
  if (tokens[at - 1].is(tok::kw_operator)) return 0;
  if (tokens[at].is(tok::lesslessless)) return 1;
  return tokens[at].is(tok::lessless) && tokens[at + 1].is(tok::less) ? 2 : 0;
}

// The first of the tokens before `end` that are just three closing angles.
size_t launchClosing(const Tokens &tokens, size_t end) {
  unsigned angles = 0;
  while (angles < 3 && closingAngles(tokens[end - 1])) angles += closingAngles(tokens[--end]);
  return angles == 3 ? end : Tokens::kNone;
}

void mendLaunch(Mender &mender, size_t open, size_t inside) {
  const Tokens &tokens = mender.tokens;
  // The kernel's arguments follow the last three angles. Earlier ones close templates.
  size_t close = Tokens::kNone, arguments = Tokens::kNone;
  for (size_t at = inside;; ++at) {
    at = tokens.find(at, {tok::l_paren, tok::semi, tok::lessless, tok::lesslessless});
    if (at == Tokens::kNone || tokens[at].is(tok::semi) || launchOpening(tokens, at)) break;
    if (tokens[at].isNot(tok::l_paren)) continue;
    if (launchClosing(tokens, at) != Tokens::kNone) {
      close = launchClosing(tokens, at);
      arguments = at;
    }
    at = tokens.closingParenthesis(at);
  }
  if (close == Tokens::kNone) return;

  const auto join = [&](size_t first, size_t end, const std::string &bracket) {
    std::vector<Edit> edits = {{Edit::Replace, first, bracket}};
    while (++first < end) edits.push_back({Edit::Replace, first});
    if (edits.size() > 1) mender.propose("read as " + bracket, edits);
  };
  join(open, inside, "<<<");
  join(close, arguments, ">>>");
  for (const size_t size : {inside, tokens.find(inside, {tok::comma}) + 1})
    if (size < close && tokens[size].is(tok::l_brace))
      mender.propose("the braces make a dim3", {{Edit::Before, size, "::dim3"}});
}

// Inline PTX.

// The first token of the text of the asm statement that starts there.
size_t asmText(const Tokens &tokens, size_t at) {
  if (tokens[at].isNot(tok::kw_asm)) return Tokens::kNone;
  while (tokens[++at].isOneOf(tok::kw_volatile, tok::kw_inline)) continue;
  return tokens[at].is(tok::l_paren) ? at + 1 : Tokens::kNone;
}

// Doubles each % that names none of the operands. `isOpen` says that the literal before ended in
// one.
std::string escapePercents(StringRef literal, size_t operands, bool &isOpen) {
  std::string escaped;
  for (size_t at = 0; at < literal.size(); ++at) {
    escaped += literal[at];
    if (isOpen && literal[at] == '"') continue;
    StringRef rest = literal.substr(at + 1);
    size_t number = 0;
    if (std::exchange(isOpen, false) || literal[at] != '%') continue;
    isOpen = rest == "\"" || rest.starts_with('%');
    const bool isName = llvm::isAlpha(rest[0]) || rest[0] == '_' || rest[0] == '$';
    if (isName || (!rest.consumeInteger(10, number) && number >= operands)) escaped += '%';
  }
  return escaped;
}

bool isUnroll(const Token &token) { return token.is(tok::annot_pragma_loop_hint); }

// Where the qualified name starts whose last part is there.
size_t startOfQualifiedName(const Tokens &tokens, size_t at) {
  while (tokens[at - 1].is(tok::coloncolon)) {
    size_t part = at - 2;
    for (int depth = int(closingAngles(tokens[part])); depth > 0 && part < tokens.size();) {
      if (tokens[--part].is(tok::r_paren)) part = tokens.openingParenthesis(part);
      depth += int(closingAngles(tokens[part])) - int(tokens[part].is(tok::less));
      if (depth == 0) --part;
    }
    if (const size_t open = tokens.openingParenthesis(part); tokens[open - 1].is(tok::kw_decltype))
      return open - 1;
    if (tokens[part].isNot(tok::identifier)) return at - 1;
    at = part - tokens[part - 1].is(tok::kw_template);
  }
  return at;
}

} // namespace

// k << <grid, block>> >(), as Visual Studio formats it, and k<<<grid, {8, 8}>>>().
void joinLaunchBrackets(Mender &mender) {
  for (size_t at = 0; at < mender.tokens.size(); ++at)
    if (const size_t length = launchOpening(mender.tokens, at)) mendLaunch(mender, at, at + length);
}

// asm("..." :: "r"(a) "l"(p))
void separateAsmOperands(Mender &mender) {
  const Tokens &tokens = mender.tokens;
  for (size_t start = 0; start < tokens.size(); ++start) {
    size_t at = asmText(tokens, start);
    while ((at = tokens.find(at, {tok::l_paren})) != Tokens::kNone) {
      at = tokens.closingParenthesis(at) + 1;
      if (tokens[at].is(tok::string_literal))
        mender.propose("a comma separates the operands", {{Edit::Before, at, ","}});
    }
  }
}

// To nvcc, the % of %laneid stands for itself. And it minds an operand that is not there only in a
// statement that it generates code for, where the check of the PTX finds it.
void escapeAsmPercents(Mender &mender, const Fault &fault) {
  const Tokens &tokens = mender.tokens;
  const SourceManager &sources = mender.sema.getSourceManager();
  // The error is inside a literal, so it has no token of its own.
  const size_t literal =
      llvm::find_if(llvm::seq(tokens.size()),
                    [&](size_t at) {
                      return tokens[at].is(tok::string_literal) &&
                             sources.isInSLocAddrSpace(fault.place, tokens[at].getLocation(),
                                                       tokens[at].getLength());
                    }) -
      llvm::seq(tokens.size()).begin();
  size_t text = literal;
  while (tokens[text - 1].is(tok::string_literal)) --text;
  if (tokens[text - 1].isNot(tok::l_paren) || !mender.isInDeviceCode(tokens[text].getLocation()))
    return;

  size_t operands = 0;
  for (size_t at = text; (at = tokens.find(at, {tok::l_paren})) != Tokens::kNone; ++operands)
    at = tokens.closingParenthesis(at) + 1;
  bool isOpen = false;
  for (size_t at = text; tokens[at].is(tok::string_literal); ++at) {
    const std::string written = tokens.spelling(at);
    if (const std::string escaped = escapePercents(written, operands, isOpen); escaped != written)
      mender.propose("a % that names no operand stands for itself", {{Edit::Replace, at, escaped}});
  }
}

// nvcc ignores the pragma before anything but a loop, and all but the last of several.
void dropStrayUnrolls(Mender &mender) {
  const Tokens &tokens = mender.tokens;
  const auto isNamedUnroll = [&](size_t at) {
    if (!isUnroll(tokens[at])) return false;
    SmallString<8> buffer;
    const SourceLocation name = tokens[at].getAnnotationEndLoc();
    return mender.sema.getPreprocessor().getSpelling(
               mender.sema.getSourceManager().getSpellingLoc(name), buffer) == "unroll";
  };
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (!isNamedUnroll(at) || tokens[at + 1].isOneOf(tok::kw_for, tok::kw_while, tok::kw_do))
      continue;
    if (isNamedUnroll(at + 1) || !isUnroll(tokens[at + 1]))
      mender.propose("#pragma unroll is ignored", {{Edit::Replace, at}});
  }
}

void dropNegativeUnroll(Mender &mender, const Fault &fault) {
  const SourceManager &sources = mender.sema.getSourceManager();
  const auto lineOf = [&](SourceLocation place) {
    return std::pair(sources.getFileID(sources.getExpansionLoc(place)),
                     sources.getExpansionLineNumber(place));
  };
  for (size_t at = 0; at < mender.tokens.size(); ++at)
    if (isUnroll(mender.tokens[at]) &&
        lineOf(mender.tokens[at].getLocation()) == lineOf(fault.place))
      mender.propose("#pragma unroll is ignored", {{Edit::Replace, at}});
}

// main() {...}
void typeMain(Mender &mender, const Fault &fault) {
  const size_t name = mender.indexOf(fault.place);
  if (mender.tokens[name].is(tok::identifier) && mender.tokens.spelling(name) == "main")
    mender.propose("main returns int", {{Edit::Before, name, "int"}});
}

// T::Tile() and sizeof(T::Element), which nvcc reads only once it knows T.
void addTypename(Mender &mender, const Fault &fault) {
  if (!fault.isInInstantiation) return;
  size_t name = mender.indexOf(fault.place);
  name -= mender.tokens[name - 1].is(tok::kw_template);
  mender.propose("the name is that of a type",
                 {{Edit::Before, startOfQualifiedName(mender.tokens, name), "typename"}});
}

// typename Traits<T>::rebind<char>
void addTemplateKeyword(Mender &mender, const Fault &fault) {
  const size_t name = mender.indexOf(fault.place);
  if (mender.tokens[startOfQualifiedName(mender.tokens, name) - 1].is(tok::kw_typename))
    mender.propose("the name is that of a template", {{Edit::Before, name, "template"}});
}

// tile.get<3>(x), which reads as two comparisons until the type is known. nvcc then reads it again.
void callMemberTemplate(Mender &mender, const Fault &fault) {
  const Tokens &tokens = mender.tokens;
  if (fault.texts.empty()) return;
  for (size_t at = mender.indexOf(fault.place); !tokens[at].isOneOf(tok::semi, tok::eof); ++at)
    if (tokens[at - 1].isOneOf(tok::period, tok::arrow, tok::coloncolon) &&
        tokens[at + 1].is(tok::less) && tokens.spelling(at) == fault.texts.back())
      return mender.propose("the name is that of a template", {{Edit::Before, at, "template"}});
}

// tile.template size(), where size is no template.
void dropTemplateKeyword(Mender &mender, const Fault &fault) {
  const size_t name = mender.indexOf(fault.place);
  if (mender.tokens[name - 1].is(tok::kw_template) && mender.tokens[name + 1].isNot(tok::less))
    mender.propose("the name is not that of a template", {{Edit::Replace, name - 1}});
}

} // namespace cuweft::compiler
