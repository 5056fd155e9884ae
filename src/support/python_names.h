// What Python's compilers make of a script's names.
#pragma once

#include <charconv>
#include <optional>
#include <string>

namespace cuweft {

inline bool isInPythonPackage(std::string_view file) {
  return file.find("/site-packages/") != std::string_view::npos ||
         file.find("/dist-packages/") != std::string_view::npos;
}

// Numba mangles as C++ does: the module and the scopes, the function, and its number as the ABI tag
// "v1". Its MLIR target has only the function and its parameters. This gives the function alone.
inline std::optional<std::string> numbaNameOf(std::string_view symbol) {
  if (!symbol.starts_with("_Z")) return std::nullopt;
  const bool isNested = symbol.starts_with("_ZN");
  symbol.remove_prefix(2 + isNested);
  const auto take = [&]() -> std::string_view {
    size_t length = 0;
    symbol.remove_prefix(std::from_chars(symbol.begin(), symbol.end(), length).ptr -
                         symbol.begin());
    const std::string_view part = symbol.substr(0, length);
    symbol.remove_prefix(part.size());
    return part;
  };
  if (!isNested) // That is how its type of arrays ends.
    return symbol.find("7mutable7alignedE") == symbol.npos ? std::nullopt
                                                           : std::optional(std::string(take()));
  std::string_view function;
  for (std::string_view part; !(part = take()).empty();) function = part;
  if (function.empty() || !symbol.starts_with('B')) return std::nullopt;
  symbol.remove_prefix(1);
  const std::string_view tag = take();
  const bool isNumbered =
      tag.size() > 1 && tag[0] == 'v' && tag.find_first_not_of("0123456789", 1) == tag.npos;
  // Its tag of compiler flags follows. A C++ library's version would stand alone.
  return isNumbered && symbol.starts_with('B') ? std::optional(std::string(function))
                                               : std::nullopt;
}

} // namespace cuweft
