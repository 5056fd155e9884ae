// nvJitLink's entry points, over the linker of PTX.
#include <nvJitLink.h>

#include <algorithm>
#include <cstring>
#include <deque>

#include "command/error.h"
#include "command/toolkit.h"
#include "compiler/architecture.h"
#include "ptx/error.h"
#include "ptx/link.h"

using namespace cuweft;

struct nvJitLink {
  std::deque<std::string> texts;
  std::vector<ptx::LinkInput> inputs;
  std::string linked, errors, notes;

  nvJitLinkResult fail(nvJitLinkResult result, std::string_view cause) {
    errors += fmt::format("error: {}\n", cause);
    return result;
  }
};

namespace {

// The inputs are compiled already, so these have nothing left to decide.
bool tunesCompiler(std::string_view option) {
  return option == "-g" ||
         startsWithAny(option, {"-O", "-X", "-device-stack-protector=", "-fma", "-ftz",
                                "-jump-table-density=", "-kernels-used=", "-lineinfo", "-lto",
                                "-maxrregcount=", "-no-cache", "-optimize-unused-variables",
                                "-prec-div", "-prec-sqrt", "-ptx", "-split-compile", "-time",
                                "-variables-used=", "-verbose"});
}

nvJitLinkResult readOptions(nvJitLink &link, std::span<const char *const> options) {
  constexpr std::string_view kArchitecture = "-arch=";
  bool hasArchitecture = false;
  for (const std::string_view option : options) {
    if (tunesCompiler(option)) continue;
    if (!option.starts_with(kArchitecture))
      return link.fail(NVJITLINK_ERROR_UNRECOGNIZED_OPTION,
                       fmt::format("'{}' is no option", option));
    try {
      compiler::parseArchitecture(option.substr(kArchitecture.size()));
    } catch (const Error &error) {
      return link.fail(NVJITLINK_ERROR_UNRECOGNIZED_ARCH, error.what());
    }
    hasArchitecture = true;
  }
  return hasArchitecture ? NVJITLINK_SUCCESS
                         : link.fail(NVJITLINK_ERROR_MISSING_ARCH, "-arch is missing");
}

using Text = std::string nvJitLink::*;

nvJitLinkResult validate(nvJitLinkHandle link, Text text, const void *result) {
  if (!link || !result) return NVJITLINK_ERROR_NULL_INPUT;
  return text == &nvJitLink::linked && link->linked.empty() ? NVJITLINK_ERROR_INTERNAL
                                                            : NVJITLINK_SUCCESS;
}

} // namespace

nvJitLinkResult nvJitLinkVersion(unsigned *major, unsigned *minor) {
  if (!major || !minor) return NVJITLINK_ERROR_NULL_INPUT;
  *major = kCudaMajor;
  *minor = kCudaMinor;
  return NVJITLINK_SUCCESS;
}

// A bad option still gives a handle, for the sake of its log.
nvJitLinkResult nvJitLinkCreate(nvJitLinkHandle *link, uint32_t count, const char **options) {
  if (!link || (count && (!options || std::count(options, options + count, nullptr))))
    return NVJITLINK_ERROR_NULL_INPUT;
  *link = new nvJitLink;
  return readOptions(**link, {options, count});
}

nvJitLinkResult nvJitLinkDestroy(nvJitLinkHandle *link) {
  if (!link || !*link) return NVJITLINK_ERROR_NULL_INPUT;
  delete *link;
  *link = nullptr;
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult nvJitLinkAddData(nvJitLinkHandle link, nvJitLinkInputType type, const void *data,
                                 size_t bytes, const char *name) {
  if (!link || !data) return NVJITLINK_ERROR_NULL_INPUT;
  if (type == NVJITLINK_INPUT_NONE || !bytes) return NVJITLINK_ERROR_INVALID_INPUT;
  const std::string_view text(static_cast<const char *>(data),
                              strnlen(static_cast<const char *>(data), bytes));
  // This is libcudadevrt.a, which has no members.
  if (text == "!<arch>\n") return NVJITLINK_SUCCESS;
  const std::string title = name && *name ? name : fmt::format("input {}", link->inputs.size() + 1);
  if (text.find(".version") == std::string_view::npos)
    return link->fail(NVJITLINK_ERROR_UNRECOGNIZED_INPUT,
                      title + " is not PTX, and cuweft links neither host objects nor the cubins, "
                              "fat binaries and LTO IR of NVIDIA's compiler");
  link->inputs.push_back({title, link->texts.emplace_back(text)});
  return NVJITLINK_SUCCESS;
}

nvJitLinkResult nvJitLinkAddFile(nvJitLinkHandle link, nvJitLinkInputType type, const char *path) {
  if (!link || !path) return NVJITLINK_ERROR_NULL_INPUT;
  try {
    const std::string data = readFile(path);
    return nvJitLinkAddData(link, type, data.data(), data.size(), path);
  } catch (const Error &error) {
    return link->fail(NVJITLINK_ERROR_INVALID_INPUT, error.what());
  }
}

nvJitLinkResult nvJitLinkComplete(nvJitLinkHandle link) {
  if (!link) return NVJITLINK_ERROR_NULL_INPUT;
  if (link->inputs.empty()) return link->fail(NVJITLINK_ERROR_INTERNAL, "there is nothing to link");
  try {
    link->linked = ptx::link(link->inputs);
  } catch (const ptx::Error &error) {
    return link->fail(NVJITLINK_ERROR_PTX_COMPILE, error.what());
  }
  return NVJITLINK_SUCCESS;
}

// NOLINTBEGIN(bugprone-macro-parentheses): one argument is a type.
#define CUWEFT_JITLINK_GETTERS(Form, Buffer, text)                                                 \
  nvJitLinkResult nvJitLinkGet##Form##Size(nvJitLinkHandle link, size_t *size) {                   \
    if (const nvJitLinkResult error = validate(link, &nvJitLink::text, size)) return error;        \
    *size = link->text.size() + 1;                                                                 \
    return NVJITLINK_SUCCESS;                                                                      \
  }                                                                                                \
  nvJitLinkResult nvJitLinkGet##Form(nvJitLinkHandle link, Buffer *buffer) {                       \
    if (const nvJitLinkResult error = validate(link, &nvJitLink::text, buffer)) return error;      \
    std::memcpy(buffer, link->text.c_str(), link->text.size() + 1);                                \
    return NVJITLINK_SUCCESS;                                                                      \
  }
// NOLINTEND(bugprone-macro-parentheses)

CUWEFT_JITLINK_GETTERS(LinkedCubin, void, linked)
CUWEFT_JITLINK_GETTERS(LinkedPtx, char, linked)
CUWEFT_JITLINK_GETTERS(ErrorLog, char, errors)
CUWEFT_JITLINK_GETTERS(InfoLog, char, notes)
