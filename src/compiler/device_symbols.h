// The names by which one file's device code is linked to another's.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace cuweft::compiler {

struct DeviceSymbol {
  enum Kind : uint8_t { Defined, WeaklyDefined, Needed };
  Kind kind;
  std::string_view name;
};

// Those of PTX as Clang lays it out, without the ones that the driver provides.
std::vector<DeviceSymbol> deviceSymbols(std::string_view ptx);

// Whether device code may call this function without any source defining it.
bool isProvidedByDriver(std::string_view name);

} // namespace cuweft::compiler
