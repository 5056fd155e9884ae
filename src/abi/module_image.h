// The device code that the compiler driver embeds in a host object, and the runtime registers.
// Users keep objects and programs, so every released version must stay readable.
#pragma once

#include <cstdint>

namespace cuweft::abi {

// Followed by two NUL-terminated texts: the root of the cuweft that built it, and the PTX.
// Clang does not promise to align it: copy the header out before reading.
struct ModuleImageHeader {
  static constexpr char kMagic[8] = {'c', 'u', 'w', 'e', 'f', 't', 'I', 'M'};
  static constexpr uint32_t kVersion = 1;
  static constexpr uint32_t kRelocatable = 1; // Built with -rdc=true: it needs a device link.

  char magic[8];
  uint32_t version;
  uint32_t flags;
  uint64_t rootBytes; // Both sizes count the NUL.
  uint64_t ptxBytes;
};

} // namespace cuweft::abi
