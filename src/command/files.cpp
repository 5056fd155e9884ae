#include "command/files.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "command/error.h"
#include "support/environment.h"

namespace cuweft {
namespace {

struct Closer {
  void operator()(std::FILE *file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Closer>;

Error failure(std::string_view action, const Path &path) {
  return Error("cannot {} '{}': {}", action, path.string(), std::strerror(errno));
}

} // namespace

std::string readFile(const Path &path) {
  const File file(std::fopen(path.c_str(), "rbe"));
  if (!file) throw failure("read", path);
  std::string contents;
  char block[1 << 16];
  while (const size_t bytes = std::fread(block, 1, sizeof block, file.get()))
    contents.append(block, bytes);
  if (std::ferror(file.get())) throw failure("read", path);
  return contents;
}

void writeFile(const Path &path, std::string_view contents) {
  const File file(std::fopen(path.c_str(), "wbe"));
  if (!file || std::fwrite(contents.data(), 1, contents.size(), file.get()) != contents.size() ||
      std::fflush(file.get()))
    throw failure("write", path);
}

ScratchFolder::ScratchFolder() : ScratchFolder(environmentValue("TMPDIR").value_or("/tmp")) {}

ScratchFolder::ScratchFolder(const Path &parent) {
  std::string name = parent / "cuweft-XXXXXX";
  if (!mkdtemp(name.data())) throw failure("make a folder in", parent);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

Path ScratchFolder::newFile(std::string_view name) {
  return path_ / fmt::format("{}-{}", files_++, name);
}

} // namespace cuweft
