#include "compiler/ptx_check.h"

#include <iomanip>
#include <sstream>

#include <fmt/core.h>

#include "ptx/layout.h"
#include "support/demangle.h"

namespace cuweft::compiler {
namespace {

// Without its line in the PTX, which the user has never seen.
std::string reasonOf(const ptx::Error &error) {
  const std::string_view message = error.what();
  return std::string(error.line() ? message.substr(message.find(": ") + 2) : message);
}

size_t startOfLine(std::string_view text, unsigned line) {
  size_t at = 0;
  for (; line > 1 && at < text.size(); --line)
    at = std::min(text.find('\n', at), text.size() - 1) + 1;
  return at;
}

std::string restOfLine(std::string_view text, size_t at) {
  return at < text.size() ? std::string(text.substr(at, text.find('\n', at) - at)) : "";
}

// The text did not parse, so its directives are looked for as LLVM spells them.
Location sourceOf(std::string_view ptx, size_t offset) {
  unsigned file = 0;
  Location location;
  std::string directive;
  if (!(std::istringstream(restOfLine(ptx, ptx.rfind("\t.loc\t", offset))) >> directive >> file >>
        location.line >> location.column))
    return {};
  std::istringstream(restOfLine(ptx, ptx.find(fmt::format("\t.file\t{} ", file)))) >> directive >>
      file >> std::quoted(location.file);
  return location;
}

PtxFault describe(std::string_view ptx, const ptx::Error &error) {
  const size_t offset = startOfLine(ptx, error.line());
  // The parser may notice a missing end only at what follows the inline PTX.
  const size_t begin = ptx.rfind("// begin inline asm\n", offset);
  const size_t end = ptx.find("// end inline asm\n", begin);
  if (end == std::string::npos ||
      (offset > end && ptx.substr(end, offset - end).find(';') != std::string::npos))
    return {"in device code: " + reasonOf(error)};
  std::string statement =
      restOfLine(ptx, offset < end ? offset : ptx.rfind('\n', ptx.rfind('\n', end) - 1) + 1);
  statement.erase(0, statement.find_first_not_of(" \t"));
  return {fmt::format("in the inline PTX {}: {}", ptx::quote(statement), reasonOf(error)), true,
          sourceOf(ptx, begin)};
}

} // namespace

std::optional<PtxFault> findPtxFault(std::string_view ptx) {
  ptx::Module module;
  try {
    module = ptx::parse(ptx);
  } catch (const ptx::Error &error) {
    return describe(ptx, error);
  }
  for (const ptx::Function &function : module.functions) {
    try {
      if (function.isKernel && function.isDefined) ptx::layOut(module, function);
    } catch (const ptx::Error &error) {
      return PtxFault{fmt::format("in '{}': {}", demangled(function.name), reasonOf(error))};
    }
  }
  return std::nullopt;
}

} // namespace cuweft::compiler
