// What the caches of programs and of kernels share.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cuweft {

// 32 hexadecimal digits.
std::string digestOf(std::string_view bytes);

// We run what we find in a cache, so nobody else may be able to write to it.
bool onlyWeCanWrite(const std::filesystem::path &path);

// Makes the folder if need be, and returns its absolute path if it is safe to use.
std::optional<std::filesystem::path> openCacheFolder(const std::filesystem::path &folder);

struct CacheEntry {
  std::filesystem::file_time_type used;
  uint64_t cost;
  std::filesystem::path path;
};

// Removes those that were used longest ago, until the rest cost no more than that.
void evictOldest(std::vector<CacheEntry> entries, uint64_t budget);

} // namespace cuweft
