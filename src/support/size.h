#pragma once

#include <cctype>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

namespace cuweft {

// A count of bytes, such as 4096, 512M, 1.5G or 2GiB.
inline std::optional<uint64_t> parseSize(std::string_view text) {
  double size = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), size);
  if (error != std::errc()) return std::nullopt;
  std::string_view unit(end, text.end());
  if (!unit.empty())
    if (const size_t power = std::string_view("KMGT").find(std::toupper(unit[0])); power < 4) {
      size *= double(uint64_t{1024} << 10 * power);
      unit.remove_prefix(1);
    }
  const bool unitIsKnown = unit.empty() || unit == "B" || unit == "iB";
  if (!unitIsKnown || !(size >= 0 && size < 0x1p60)) return std::nullopt;
  return uint64_t(size);
}

} // namespace cuweft
