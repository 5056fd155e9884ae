#include "compiler/foreign_toolkit.h"

#include <algorithm>
#include <array>
#include <sstream>

#include <fmt/core.h>

#include "command/toolkit.h"
#include "support/environment.h"
#include "support/toolkit_layout.h"

namespace cuweft::compiler {
namespace {

bool isThere(const Path &path) {
  std::error_code ignored;
  return exists(path, ignored);
}

Words foreignFoldersIn(const char *variable) {
  Words folders;
  std::istringstream list{std::string(environmentValue(variable).value_or(""))};
  for (std::string folder; std::getline(list, folder, ':');)
    if (holdsForeignHeaders(folder)) folders.push_back(folder);
  return folders;
}

// The header in "'cudnn.h' file not found".
std::string missingHeader(const std::string &message) {
  const size_t end = message.find("' file not found");
  return message.starts_with('\'') && end != std::string::npos ? message.substr(1, end - 1) : "";
}

} // namespace

bool holdsForeignHeaders(const Path &folder) {
  if (folder.filename() == "cccl") return holdsForeignHeaders(folder.parent_path());
  return isThere(folder / "crt" / "host_config.h") && isThere(folder / "cuda_runtime.h") &&
         !isThere(folder / "cuweft");
}

bool holdsForeignLibraries(const Path &folder) {
  return isThere(folder / "libcudart_static.a") && !isThere(folder / "cuweft");
}

bool foreignHeadersAreSearched() {
  return holdsForeignHeaders("/usr/include") || holdsForeignHeaders("/usr/local/include") ||
         std::ranges::any_of(std::array{"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"},
                             [](const char *name) { return !foreignFoldersIn(name).empty(); });
}

Words hidingArguments() {
  if (!foreignHeadersAreSearched()) return {};
  Words arguments = {"-isystem", toolkitPath(toolkit::kLackingFolder)};
  // CPATH comes before every system folder, except for those of its own that are named as such.
  for (const std::string &folder : foreignFoldersIn("CPATH")) arguments += {"-isystem", folder};
  return arguments;
}

void explainLackingHeaders(std::vector<Diagnostic> &diagnostics) {
  const Path standIns = toolkitPath(toolkit::kLackingFolder);
  for (auto each = diagnostics.begin(); each != diagnostics.end(); ++each) {
    if (each->location.file.starts_with(standIns.string())) {
      diagnostics.erase(each + 1, diagnostics.end());
      return;
    }
    const Path header = missingHeader(each->message);
    if (!header.is_relative() || !header.has_filename() || !isThere(standIns / header)) continue;
    const std::string standIn = readFile(standIns / header); // #error "MESSAGE"
    const size_t start = standIn.find('"') + 1;
    each->text += fmt::format("note: {}\n", standIn.substr(start, standIn.rfind('"') - start));
  }
}

} // namespace cuweft::compiler
