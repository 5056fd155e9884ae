// Whole files, and folders for intermediate ones.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace cuweft {

using Path = std::filesystem::path;

std::string readFile(const Path &path);
void writeFile(const Path &path, std::string_view contents);

// A new private folder, removed with all that it holds.
class ScratchFolder {
public:
  ScratchFolder();
  explicit ScratchFolder(const Path &parent);
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;
  ~ScratchFolder();

  const Path &path() const { return path_; }

  // A path that no other call returns, whose name ends as given.
  Path newFile(std::string_view name);

private:
  Path path_;
  unsigned files_ = 0;
};

} // namespace cuweft
