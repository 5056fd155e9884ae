#include "compiler/device_symbols.h"

#include <algorithm>
#include <cctype>
#include <optional>

namespace cuweft::compiler {
namespace {

constexpr std::string_view kProvidedByDriver[] = {
    "vprintf", "malloc", "free", "__assertfail", "cudaGraphSetConditional",
};

std::optional<DeviceSymbol::Kind> kindOf(std::string_view line) {
  if (line.starts_with(".visible ")) return DeviceSymbol::Defined;
  if (line.starts_with(".weak ") || line.starts_with(".common "))
    return DeviceSymbol::WeaklyDefined;
  // Extern shared memory is what the launch provides.
  if (line.starts_with(".extern ") && !line.starts_with(".extern .shared"))
    return DeviceSymbol::Needed;
  return std::nullopt;
}

// The first word that is no directive, no number, and not in a function's list of results.
std::string_view declaredName(std::string_view line) {
  for (size_t at = 0; at < line.size();) {
    const char first = line[at];
    const size_t end =
        std::min(line.find_first_of(first == '(' ? ")" : " \t([;=", at + 1), line.size());
    if (first == '_' || first == '$' || std::isalpha(static_cast<unsigned char>(first)))
      return line.substr(at, end - at);
    at = first == ' ' || first == '\t' ? at + 1 : end;
  }
  return {};
}

} // namespace

bool isProvidedByDriver(std::string_view name) {
  return std::ranges::find(kProvidedByDriver, name) != std::end(kProvidedByDriver);
}

std::vector<DeviceSymbol> deviceSymbols(std::string_view ptx) {
  std::vector<DeviceSymbol> symbols;
  while (!ptx.empty()) {
    const std::string_view line = ptx.substr(0, ptx.find('\n'));
    ptx.remove_prefix(std::min(line.size() + 1, ptx.size()));
    const auto kind = kindOf(line);
    if (!kind) continue;
    const std::string_view name = declaredName(line);
    if (!name.empty() && !isProvidedByDriver(name)) symbols.push_back({*kind, name});
  }
  return symbols;
}

} // namespace cuweft::compiler
