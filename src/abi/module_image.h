// The device code that the compiler driver embeds in a host object, and the runtime registers.
// Users keep objects and programs, so every released version must stay readable.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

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

struct ModuleImage {
  enum class State { Sound, Foreign, Newer, Damaged };

  State state = State::Foreign;
  std::string_view root, ptx; // A NUL follows each.
  bool relocatable = false;
};

// Most callers are not told how long an image is. So each size is held against its text, and
// nothing is read beyond the NULs.
inline ModuleImage readModuleImage(const char *image, size_t bytes = SIZE_MAX) {
  using Header = ModuleImageHeader;
  using enum ModuleImage::State;
  if (bytes < sizeof Header::kMagic ||
      std::strncmp(image, Header::kMagic, sizeof Header::kMagic) != 0)
    return {Foreign};
  Header header;
  if (bytes < sizeof header) return {Damaged};
  std::memcpy(&header, image, sizeof header);
  if (header.version != Header::kVersion) return {header.version ? Newer : Damaged};

  size_t offset = sizeof header;
  const auto take = [&](std::string_view &text, uint64_t size) {
    if (size == 0 || size > bytes - offset) return false;
    text = {image + offset, strnlen(image + offset, size)};
    offset += size;
    return text.size() + 1 == size;
  };
  ModuleImage read{.state = Sound, .relocatable = (header.flags & Header::kRelocatable) != 0};
  return take(read.root, header.rootBytes) && take(read.ptx, header.ptxBytes)
             ? read
             : ModuleImage{Damaged};
}

} // namespace cuweft::abi
