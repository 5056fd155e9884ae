// Work that generated code leaves to the CPU device's C++, one thread at a time.
#pragma once

#include <cstdint>

namespace cuweft::abi {

// Arguments and results are 64-bit words. Results overwrite the arguments.
inline constexpr unsigned kServiceWords = 16;

// A warp service works on 32-bit words of all lanes at once, in the same way.
inline constexpr unsigned kWarpServiceWords = 32;

enum class Service : uint32_t {
  Clock,  // () -> nanoseconds
  Printf, // (format, arguments) -> printf's result
  Assert, // (message, file, line, function)
  Malloc, // (bytes) -> address
  Free,   // (address)

  // abi/texture.h describes the arguments of these.
  Sample,          // (as SampleWord lists) -> four channels
  QueryTexture,    // (handle, TextureProperty, level) -> its value
  LocateInSurface, // (handle, SurfaceAccess, x, y, z or layer) -> an address, or 0 for none
};

enum class WarpService : uint32_t {
  MultiplyMatrices, // The detail is a MatrixProduct.
};

} // namespace cuweft::abi
