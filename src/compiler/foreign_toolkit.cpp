#include "compiler/foreign_toolkit.h"

#include <algorithm>
#include <array>
#include <functional>

#include <fmt/core.h>

#include "command/toolkit.h"
#include "support/toolkit_layout.h"

namespace cuweft::compiler {
namespace {

bool isThere(const Path &path) {
  std::error_code ignored;
  return exists(path, ignored);
}

Words foreignFoldersIn(const char *variable) {
  Words folders = pathList(variable);
  std::erase_if(folders, std::not_fn(holdsForeignHeaders));
  return folders;
}

// The header in "'cudnn.h' file not found".
std::string missingHeader(const std::string &message) {
  const size_t end = message.find("' file not found");
  return message.starts_with('\'') && end != std::string::npos ? message.substr(1, end - 1) : "";
}

// Each stand-in holds its message in quotes.
std::string noteFrom(const Path &standIn) {
  const std::string text = readFile(standIn);
  const size_t start = text.find('"') + 1;
  return fmt::format("note: {}\n", text.substr(start, text.rfind('"') - start));
}

} // namespace

bool holdsForeignHeaders(const Path &folder) {
  if (folder.filename() == "cccl") return holdsForeignHeaders(folder.parent_path());
  // Numba brings only those of the narrow floats.
  const bool isWhole =
      isThere(folder / "crt" / "host_config.h") && isThere(folder / "cuda_runtime.h");
  const bool isPart = isThere(folder / "cuda_fp16.hpp") && isThere(folder / "cuda_bf16.hpp");
  return (isWhole || isPart) && !isThere(folder / "cuweft");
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
    each->text += noteFrom(standIns / header);
  }
}

std::string explainLackingLibraries(const Words &libraries) {
  std::string notes;
  for (const std::string &flag : libraries)
    if (const Path standIn = toolkitPath(toolkit::kLackingFolder) / ("lib" + flag.substr(2) + ".a");
        isThere(standIn))
      notes += noteFrom(standIn);
  return notes;
}

} // namespace cuweft::compiler
