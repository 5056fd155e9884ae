// Symbols as their authors wrote them.
#pragma once

#include "support/python_names.h"

#include <charconv>
#include <cstdlib>
#include <cxxabi.h>
#include <memory>
#include <string>

namespace cuweft {

// The C++ library refuses longer symbols, such as CUTLASS's.
inline constexpr size_t kLongestSymbol = 1024;

// Reads only the names before the template arguments, and gives "cutlass::device_kernel<...>".
inline std::string outlineOf(const std::string &symbol) {
  std::string name;
  for (size_t at = symbol.starts_with("_ZN") ? 3 : 2; at < symbol.size();) {
    at += symbol[at] == 'L'; // It is static.
    size_t length = 0;
    const auto [start, error] = std::from_chars(&symbol[at], &symbol[symbol.size()], length);
    if (error != std::errc())
      return name.empty() ? symbol : symbol[at] == 'I' ? name + "<...>" : name;
    at = start - symbol.data();
    name += (name.empty() ? "" : "::") + symbol.substr(at, length);
    at += std::min(length, symbol.size());
  }
  return symbol;
}

// A symbol that is not mangled comes back as it is.
inline std::string demangled(const std::string &symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  if (const auto name = numbaNameOf(symbol)) return *name;
  // With -rdc, Clang adds its file's hash to the name of what is static.
  const std::string mangled =
      symbol.substr(0, std::min(symbol.find("__intern__"), symbol.find("__static__")));
  const std::unique_ptr<char, decltype(&std::free)> text(
      __cxxabiv1::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : symbol.size() > kLongestSymbol ? outlineOf(symbol) : symbol;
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

// A library's template arguments may run to pages, and would bury a message.
inline std::string shortKernelName(const std::string &symbol) {
  constexpr size_t kLongest = 120;
  const std::string name = kernelName(symbol);
  return name.size() <= kLongest ? name : name.substr(0, kLongest) + "...";
}

// "space::Class::method" of "int space::Class<int>::method(int) const".
inline std::string qualifiedName(std::string_view function) {
  constexpr std::string_view kOperator = "operator";
  std::string name;
  int depth = 0;
  for (size_t at = 0; at < function.size(); ++at) {
    const char letter = function[at];
    if (depth == 0 && name.ends_with(kOperator) && !std::isalnum(letter) && letter != '_')
      return name.append(function.substr(at, function.find('(', at + 1) - at));
    if (depth == 0 && letter == ' ') {
      if (at > 0 && function[at - 1] == ')') break; // Qualifiers follow the parameters.
      name.clear();                                 // That was the result.
    } else if (letter == '<' || letter == '(' || letter == '[') {
      ++depth;
    } else if (letter == '>' || letter == ')' || letter == ']') {
      --depth;
    } else if (depth == 0 && (letter != ':' || !name.empty())) {
      name += letter;
    }
  }
  return name;
}

// "method" of the same.
inline std::string unqualifiedName(std::string_view function) {
  const std::string name = qualifiedName(function);
  return name.substr(name.rfind(':') + 1);
}

} // namespace cuweft
