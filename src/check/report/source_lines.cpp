#include "check/report/source_lines.h"

#include "command/process.h"
#include "command/toolkit.h"
#include "support/demangle.h"
#include "support/environment.h"
#include "support/python_names.h"
#include "support/toolkit_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <sstream>
#include <utility>

namespace cuweft::check {
namespace {

struct Line {
  std::string function, file;
  uint32_t number = 0;
};

// For each offset in one object: the functions there, from the innermost inlined one out.
using Lines = std::map<uint64_t, std::vector<Line>>;

std::optional<Path> findSymboliser() {
  if (auto llvm = findLlvmTool("llvm-addr2line")) return llvm;
  return findProgram("addr2line");
}

void lookUp(const Path &symboliser, const std::string &object, Lines &lines) {
  std::string addresses;
  for (const auto &[offset, unknown] : lines) addresses += fmt::format("{:#x}\n", offset);
  std::istringstream answer(
      Process({symboliser, "-a", "-f", "-i", "-C", "-e", object}).finish(addresses).output);
  std::vector<Line> *current = nullptr;
  for (std::string text, place; std::getline(answer, text);) {
    if (text.starts_with("0x")) {
      current = &lines[std::strtoull(text.c_str(), nullptr, 16)];
    } else if (current && std::getline(answer, place)) {
      const size_t colon = std::min(place.rfind(':'), place.size() - 1);
      current->push_back(
          {text, place.substr(0, colon), uint32_t(std::strtoul(&place[colon + 1], nullptr, 10))});
    }
  }
}

bool isInLibrary(const std::string &file) {
  std::error_code ignored;
  const std::string path = std::filesystem::weakly_canonical(file, ignored);
  // In a build folder, each entry of the include folder is a link.
  const auto isBeside = [&](const Path &entry) {
    return path.starts_with(
        std::filesystem::weakly_canonical(entry, ignored).parent_path().string() + "/");
  };
  return startsWithAny(path, {"/usr/include/", "/usr/lib/"}) || isInPythonPackage(path) ||
         isBeside(toolkitPath(toolkit::kIncludeFolder) / "cuda.h") ||
         isBeside(toolkitPath(toolkit::kCcclFolder) / "thrust");
}

bool isOurs(const Line &line) {
  return line.function.find("cuweft::") != std::string::npos ||
         line.function.find("__device_stub__") != std::string::npos;
}

// The C library's lines have relative paths.
bool isUsers(const Line &line) {
  return line.number && line.file.starts_with('/') && !isOurs(line) && !isInLibrary(line.file);
}

// Without lines, only its name tells the user's function from the entry point that it has called.
bool mayBeUsers(const Line &line) {
  const std::string name = qualifiedName(line.function);
  return !line.number && !isOurs(line) && name != "??" &&
         !startsWithAny(name, {"cu", "_", "std::", "thrust::"});
}

// Returns whether the runtime or one of our libraries has made the call for itself.
bool resolve(Location &location, std::map<std::string, Lines> &objects) {
  bool isInternal = false, isOnRequest = false;
  for (const Frame &frame : std::exchange(location.stack, {})) {
    for (const Line &line : objects[frame.object][frame.offset]) {
      if (isUsers(line)) {
        location = {location.label, Path(line.file).lexically_normal(), line.function, line.number};
        return isInternal && !isOnRequest;
      }
      for (const char *space : {"cuweft::libs", "cuweft::runtime"})
        isInternal |= line.function.find(space) != std::string::npos;
      isOnRequest |= line.function == "cufftXtMalloc";
      if (location.function.empty() && mayBeUsers(line)) location.function = line.function;
    }
  }
  return isInternal && !isOnRequest;
}

// A script's packages write kernels of their own, often into files that are gone by now.
bool startsOutsideUsersCode(const Finding &finding) {
  if (finding.kernel.empty() || finding.locations.empty()) return false;
  const Location &first = finding.locations[0];
  if (std::error_code ignored;
      finding.launch.language == Language::Python && !std::filesystem::exists(first.file, ignored))
    return true;
  return first.line && isInLibrary(first.file);
}

} // namespace

void leadWithUsersLine(Finding &finding) {
  std::vector<Location> &locations = finding.locations;
  const auto isUsersLine = [](const Location &location) {
    return location.line && !isInLibrary(location.file);
  };
  if (!startsOutsideUsersCode(finding)) return;
  if (finding.hasTwoParties() && isUsersLine(locations[1]) &&
      locations[1].file != locations[0].file)
    std::swap(locations[0], locations[1]);
  else if (isUsersLine(finding.launch))
    locations.insert(locations.begin(), finding.launch);
}

void resolveHostLines(std::vector<Finding> &findings) {
  std::map<std::string, Lines> objects;
  const auto note = [&](const Location &location) {
    for (const Frame &frame : location.stack)
      if (frame.object.find("/lib64/cuweft/") == std::string::npos)
        objects[frame.object][frame.offset];
  };
  for (Finding &finding : findings) {
    if (!startsOutsideUsersCode(finding)) finding.launch = {};
    note(finding.launch);
    std::ranges::for_each(finding.locations, note);
  }
  if (const auto symboliser = findSymboliser())
    for (auto &[object, lines] : objects) lookUp(*symboliser, object, lines);
  else if (!objects.empty())
    printMessage("lines of host code need llvm-addr2line or addr2line, and neither is installed");

  std::erase_if(findings, [&](Finding &finding) {
    resolve(finding.launch, objects);
    bool isInternal = false;
    for (Location &location : finding.locations) isInternal |= resolve(location, objects);
    return finding.isFromDriver && isInternal;
  });
}

} // namespace cuweft::check
