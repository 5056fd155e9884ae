#include "check/report/source_lines.h"

#include "command/process.h"
#include "command/toolkit.h"
#include "support/environment.h"
#include "support/toolkit_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <sstream>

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

bool isInToolkit(const std::string &file) {
  std::error_code ignored;
  const std::string path = std::filesystem::weakly_canonical(file, ignored);
  // In a build folder, each entry of the include folder is a link.
  const auto isBeside = [&](const Path &entry) {
    return path.starts_with(
        std::filesystem::weakly_canonical(entry, ignored).parent_path().string() + "/");
  };
  return isBeside(toolkitPath(toolkit::kIncludeFolder) / "cuda.h") ||
         isBeside(toolkitPath(toolkit::kCcclFolder) / "thrust");
}

bool isRuntimes(const Line &line) { return line.function.find("cuweft::") != std::string::npos; }
bool isKernelStub(const Line &line) {
  return line.function.find("__device_stub__") != std::string::npos;
}

// The C library's lines have relative paths.
bool isUsers(const Line &line) {
  return line.number && line.file.starts_with('/') && !isRuntimes(line) && !isKernelStub(line) &&
         !startsWithAny(Path(line.file).lexically_normal().string(),
                        {"/usr/include/", "/usr/lib/"}) &&
         !isInToolkit(line.file);
}

// "cudaMalloc" of "cudaError cudaMalloc<int>(int**, unsigned long)", and nothing for other
// functions.
std::string apiCallOf(const Line &line) {
  std::string name = line.function.substr(0, line.function.find_first_of("<("));
  name.erase(0, name.rfind(' ') + 1);
  const bool isApi = startsWithAny(name, {"cuda", "cublas", "curand", "cufft"}) ||
                     (name.size() > 2 && name.starts_with("cu") && std::isupper(name[2]));
  return isApi ? name : "";
}

struct Caller {
  std::string call; // The outermost API call.
  bool passesRuntime = false;
};

Caller resolve(Location &location, std::map<std::string, Lines> &objects) {
  Caller caller;
  for (const Frame &frame : location.stack) {
    if (frame.object.find("/lib64/cuweft/checker") != std::string::npos) continue;
    for (const Line &line : objects[frame.object][frame.offset]) {
      if (isUsers(line)) {
        location = {location.label, Path(line.file).lexically_normal(), line.function, line.number};
        return caller;
      }
      if (const std::string call = apiCallOf(line); !call.empty()) caller.call = call;
      if (isKernelStub(line) || caller.call == "cudaLaunchKernel") caller.call = "the launch";
      caller.passesRuntime |= line.function.find("cuweft::runtime") != std::string::npos ||
                              startsWithAny(caller.call, {"cuda", "cublas", "curand", "cufft"});
      if (location.function.empty() && line.function == "main") location.function = line.function;
    }
  }
  return caller;
}

bool allocatesForProgram(const std::string &call) {
  return call.empty() || call.find("Malloc") != std::string::npos ||
         call.find("Alloc") != std::string::npos;
}

} // namespace

void resolveHostLines(std::vector<Finding> &findings) {
  std::map<std::string, Lines> objects;
  for (const Finding &finding : findings)
    for (const Location &location : finding.locations)
      for (const Frame &frame : location.stack) objects[frame.object][frame.offset];
  if (const auto symboliser = findSymboliser())
    for (auto &[object, lines] : objects) lookUp(*symboliser, object, lines);
  else if (!objects.empty())
    printMessage("lines of host code need llvm-addr2line or addr2line, and neither is installed");

  std::erase_if(findings, [&](Finding &finding) {
    Caller first;
    for (Location &location : finding.locations)
      if (const Caller caller = resolve(location, objects); &location == finding.locations.data())
        first = caller;
    constexpr std::string_view kCall = "{call}";
    if (const size_t at = finding.message.find(kCall); at != std::string::npos)
      finding.message.replace(at, kCall.size(), first.call.empty() ? "a call" : first.call);
    return (finding.isFromDriver && first.passesRuntime) ||
           (finding.kind == Kind::Leak && !allocatesForProgram(first.call));
  });
}

} // namespace cuweft::check
