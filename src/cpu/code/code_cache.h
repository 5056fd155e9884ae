// Compiled kernels on disk, shared by all of the user's processes.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace cuweft::cpu {

// 32 hexadecimal digits.
std::string digestOf(std::string_view bytes);

class CodeCache {
public:
  // What the environment asks for, unless that is none or the folder is not safe to load from.
  static std::optional<CodeCache> fromEnvironment();
  static std::optional<CodeCache> open(const std::filesystem::path &folder, uint64_t maxBytes);

  // A key is a digest. Returns the entry's file, if it is there and whole.
  std::optional<std::filesystem::path> find(std::string_view key) const;
  // Makes room by removing the entries that were used longest ago.
  std::optional<std::filesystem::path> store(std::string_view key, std::string_view object) const;

private:
  CodeCache(std::filesystem::path folder, uint64_t maxBytes)
      : folder_(std::move(folder)), maxBytes_(maxBytes) {}

  std::filesystem::path pathOf(std::string_view key) const;
  void trim() const;

  std::filesystem::path folder_;
  uint64_t maxBytes_;
};

} // namespace cuweft::cpu
