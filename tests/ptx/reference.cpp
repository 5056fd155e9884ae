// ptx_reference PAGE [--check]: rewrites what follows the page's marker from ptx/isa.inc and
// ptx/bounds.h, or checks that it is current.
#include "ptx/bounds.h"
#include "ptx/isa.h"

#include <cstdio>
#include <fstream>
#include <iterator>

namespace {

using namespace cuweft::ptx;

constexpr std::string_view kMarker =
    "<!-- Generated from here on: build/tests/ptx/ptx_reference docs/ptx.md -->\n";

class Page {
public:
  void table(std::string_view title, std::string_view first, std::string_view second) {
    text.append("\n").append(title).append("\n\n");
    row(first, second);
    row("---", "---");
  }

  void row(std::string_view first, std::string_view second) {
    text.append("| ").append(first).append(" | ").append(second).append(" |\n");
  }

  std::string text;
};

std::string code(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped += c == '|' ? "\\|" : std::string(1, c);
  return text.empty() ? "" : '`' + escaped + '`';
}

// "add|sub rn|rz? f32" becomes "(add|sub){.rn|.rz}.f32", as a manual would write it.
std::string syntaxOf(std::string_view words) {
  std::string syntax;
  while (!words.empty()) {
    std::string_view group = takeUntil(words, ' ');
    const bool isOptional = group.ends_with('?'), isChoice = group.find('|') != group.npos;
    group.remove_suffix(isOptional);
    std::string choices;
    while (!group.empty())
      choices.append(choices.empty() ? "" : "|")
          .append(syntax.empty() ? "" : ".")
          .append(takeUntil(group, '|'));
    syntax += isOptional ? '{' + choices + '}' : isChoice ? '(' + choices + ')' : choices;
  }
  return syntax;
}

std::string generate() {
  Page page;
  page.table("## Sets of words", "Set", "Words");
#define SET(name, words) page.row(code("$" name), code(words));
#include "ptx/isa.inc"

#define SECTION(title) page.table("## " title, "Instruction", "Operands");
#define OPERATION(name, ...)                                                                       \
  for (const Form &form : describe(Operation::name).forms)                                         \
    page.row(code(syntaxOf(form.words)), code(form.operands));
#include "ptx/isa.inc"

  page.table("## Refused instructions", "Prefix", "Feature");
#define REFUSED(prefix, feature) page.row(code(prefix), feature);
#include "ptx/isa.inc"

  page.table("## Special registers", "Name", "Type");
#define SPECIAL_REGISTER(name, spelling, type)                                                     \
  page.row(                                                                                        \
      code(std::string(spelling) + (std::string_view(spelling).ends_with('.') ? "(x|y|z)" : "")),  \
      spellingOf(Type::type));
#include "ptx/isa.inc"

  page.table("## Functions that need no definition", "Name", "Parameters");
#define SYSTEM_CALL(name, symbol, parameterCount) page.row(code(symbol), #parameterCount);
#include "ptx/isa.inc"

  page.table("## Limits", "What", "At most");
  for (const Limit &limit : kLimits) page.row(limit.what, std::to_string(limit.most));
  return page.text;
}

} // namespace

int main(int count, char **arguments) {
  std::ifstream file(count > 1 ? arguments[1] : "");
  const std::string page(std::istreambuf_iterator<char>(file), {});
  const size_t marker = page.find(kMarker);
  if (marker == page.npos) {
    std::fputs("usage: ptx_reference PAGE [--check], where the page has the marker\n", stderr);
    return 2;
  }
  const std::string current = page.substr(0, marker + kMarker.size()) + generate();
  if (count == 2) return !(std::ofstream(arguments[1]) << current << std::flush);
  if (current == page) return 0;
  std::fprintf(stderr, "out of date: run %s %s\n", arguments[0], arguments[1]);
  return 1;
}
