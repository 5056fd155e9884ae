// Symbols as their authors wrote them.
#pragma once

#include <cstdlib>
#include <cxxabi.h>
#include <memory>
#include <string>

namespace cuweft {

// A symbol that is not mangled comes back as it is.
inline std::string demangled(const std::string &symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  // With -rdc, Clang adds its file's hash to the name of what is static.
  const std::string mangled =
      symbol.substr(0, std::min(symbol.find("__intern__"), symbol.find("__static__")));
  const std::unique_ptr<char, decltype(&std::free)> text(
      __cxxabiv1::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : symbol;
}

// Without its result and parameters.
inline std::string kernelName(const std::string &symbol) {
  const std::string whole = demangled(symbol);
  std::string_view name = whole;
  if (name.starts_with("void ")) name.remove_prefix(5);
  // The parameters are the last parenthesis, and may hold others.
  for (int depth = 0; name.ends_with(')') || (depth > 0 && !name.empty()); name.remove_suffix(1))
    depth += (name.back() == ')') - (name.back() == '(');
  return std::string(name);
}

} // namespace cuweft
