// Compiled kernels on disk, shared by all of the user's processes.
#pragma once

#include "support/cache_folder.h"

namespace cuweft::cpu {

class CodeCache {
public:
  // What the environment asks for, unless that is none or the folder is not safe to load from.
  static std::optional<CodeCache> fromEnvironment();
  static std::optional<CodeCache> open(const std::filesystem::path &folder, uint64_t maxBytes);

  enum class Entry { Object, FirstTier, History };

  // A key is a digest. Returns its shared object's file, if that is there and whole.
  std::optional<std::filesystem::path> find(std::string_view key) const;
  // Likewise, but returns what was stored.
  std::optional<std::string> read(std::string_view key, Entry kind) const;
  // Makes room by removing the entries that were used longest ago.
  std::optional<std::filesystem::path> store(std::string_view key, std::string_view contents,
                                             Entry kind = Entry::Object) const;

  // A history only grows, so many processes can add to it at once. No code depends on it.
  void record(std::string_view key, std::string_view events) const;
  std::string recall(std::string_view key) const;

private:
  CodeCache(std::filesystem::path folder, uint64_t maxBytes)
      : folder_(std::move(folder)), maxBytes_(maxBytes) {}

  std::filesystem::path pathOf(std::string_view key, Entry kind) const;
  void trim() const;

  std::filesystem::path folder_;
  uint64_t maxBytes_;
};

} // namespace cuweft::cpu
