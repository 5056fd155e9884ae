#include "support/cache_folder.h"

#include "support/environment.h"

#include <fmt/format.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <sys/stat.h>
#include <unistd.h>

namespace cuweft {
namespace {

namespace fs = std::filesystem;

void createPrivateFolders(const fs::path &folder) {
  if (mkdir(folder.c_str(), S_IRWXU) == 0 || errno != ENOENT || !folder.has_relative_path()) return;
  createPrivateFolders(folder.parent_path());
  mkdir(folder.c_str(), S_IRWXU);
}

} // namespace

std::string digestOf(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

bool onlyWeCanWrite(const fs::path &path) {
  struct stat file{};
  return stat(path.c_str(), &file) == 0 && file.st_uid == geteuid() &&
         !(file.st_mode & (S_IWGRP | S_IWOTH));
}

std::optional<fs::path> openCacheFolder(const fs::path &folder) {
  std::error_code error;
  fs::path path = fs::absolute(folder, error);
  createPrivateFolders(path);
  if (!fs::is_directory(path, error)) return std::nullopt;
  if (onlyWeCanWrite(path)) return path;
  printMessage(fmt::format("not using the cache {}: others can write to it", path.string()));
  return std::nullopt;
}

void evictOldest(std::vector<CacheEntry> entries, uint64_t budget) {
  std::ranges::sort(entries, std::greater(), &CacheEntry::used);
  std::error_code ignored;
  for (uint64_t total = 0; const CacheEntry &entry : entries) {
    total += entry.cost;
    if (total > budget) fs::remove_all(entry.path, ignored);
  }
}

} // namespace cuweft
