// The names by which one file's device code is linked to another's.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace cuweft::compiler {

// How the variables start that NVRTC adds, to learn which symbol an expression stands for.
inline constexpr std::string_view kNameHolder = "__cuweft_name_";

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
