#include "debug/dwarf/frame_variables.h"

#include "debug/dwarf/device_info.h"

namespace cuweft::debug {
namespace {

// Zero if it is not given.
uint64_t bytesOfVariable(const Entry &variable) {
  constexpr unsigned kMostNestedArrays = 16;
  uint64_t count = 1;
  const Entry *type = variable.plainType();
  for (unsigned depth = 0; type && depth < kMostNestedArrays; ++depth, type = type->plainType()) {
    if (const Attribute *size = type->find(dwarf::DW_AT_byte_size)) return count * size->number;
    if (type->tag != dwarf::DW_TAG_array_type) break;
    for (const Entry *dimension : type->children) {
      const Attribute *length = dimension->find(dwarf::DW_AT_count);
      count *= length ? length->number : 0;
    }
  }
  return 0;
}

// Takes the start of a location, if that is an address plus a constant, and returns the constant.
std::optional<uint64_t> takeOffset(std::string_view &location) {
  constexpr size_t kAfterAddress = 1 + sizeof(uint64_t);
  if (location.size() <= kAfterAddress || location[0] != dwarf::DW_OP_addr ||
      location[kAfterAddress] != dwarf::DW_OP_plus_uconst)
    return std::nullopt;
  location.remove_prefix(kAfterAddress + 1);
  uint64_t offset = 0;
  for (unsigned shift = 0; !location.empty() && shift < 64; shift += 7) {
    const uint8_t byte = location.front();
    location.remove_prefix(1);
    offset |= uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return offset;
  }
  return std::nullopt;
}

} // namespace

FrameVariables findFrameVariables(const ptx::Module &module) {
  FrameVariables variables;
  const DeviceInfo info(module);
  for (const std::deque<Entry> &unit : info.units())
    for (const Entry &entry : unit) {
      const Attribute *location = entry.find(dwarf::DW_AT_location);
      const Attribute *name = entry.findInherited(dwarf::DW_AT_name);
      if (!location) continue;
      std::string_view rest = location->bytes;
      const auto block = info.findVariable(location->symbol);
      const auto offset = takeOffset(rest);
      if (!block || !offset) continue;
      // The members of a structured binding or an anonymous union each tell only of a part.
      const auto [place, isNew] = variables.try_emplace({*block, *offset});
      place->second = isNew && name && rest.empty()
                          ? FrameVariable{name->bytes, bytesOfVariable(entry)}
                          : FrameVariable{};
    }
  return variables;
}

} // namespace cuweft::debug
