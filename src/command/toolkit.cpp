#include "command/toolkit.h"

#include <dlfcn.h>

#include "command/error.h"
#include "command/process.h"
#include "platform/process.h"
#include "support/settings.h"
#include "support/toolkit_layout.h"

namespace cuweft {
namespace {

// The program in bin or the library in lib64 that this code is linked into.
Path thisBinary() {
  Dl_info self;
  if (dladdr(reinterpret_cast<void *>(&thisBinary), &self) &&
      Path(self.dli_fname).filename().string().find(".so") != std::string::npos)
    return std::filesystem::canonical(self.dli_fname);
  return std::filesystem::canonical(kOwnExecutable);
}

// A relative one is in the toolkit.
Path llvmRoot() {
  const auto chosen = setting::kLlvm.value();
  return chosen ? Path(*chosen) : toolkitPath(CUWEFT_LLVM_ROOT);
}

std::optional<Path> ifExists(const Path &path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored) ? std::optional(path) : std::nullopt;
}

} // namespace

std::string versionText(std::string_view title) {
  return fmt::format("cuweft {0}, which is not affiliated with NVIDIA\n"
                     "It takes the place of {1}\n"
                     "Cuda compilation tools, release {2}.{3}, V{2}.{3}.{4}\n",
                     CUWEFT_VERSION, title, kCudaMajor, kCudaMinor, kCudaBuild);
}

const Path &toolkitRoot() {
  static const Path root = thisBinary().parent_path().parent_path();
  return root;
}

Path toolkitPath(const char *relative) { return toolkitRoot() / relative; }

std::optional<Path> findLlvmTool(const char *name) {
  if (auto tool = findProgram(llvmRoot() / "bin" / name)) return tool;
  return findProgram(fmt::format("{}-{}", name, CUWEFT_LLVM_MAJOR));
}

Path llvmTool(const char *name) {
  if (auto tool = findLlvmTool(name)) return *tool;
  throw Error("{0} {1} is not in {2}/bin: install it, or set CUWEFT_LLVM to the root of LLVM {1}",
              name, CUWEFT_LLVM_MAJOR, llvmRoot().string());
}

bool isLlvmBundled() { return Path(CUWEFT_LLVM_ROOT).is_relative(); }

Words clangDriver() {
  Words command = {llvmTool("clang++")};
  if (!isLlvmBundled() && !ifExists(llvmRoot() / "conda-meta")) return command;
  // conda-forge's Clang knows only the libraries of its own environment, so GCC is asked for its.
  static const Words ofGcc = []() -> Words {
    if (!findProgram("g++")) return {};
    const Path folder =
        Path(Process({"g++", "-print-libgcc-file-name"}).finish().output).parent_path();
    return {"--gcc-install-dir=" + folder.string(),
            "--target=" + folder.parent_path().filename().string()};
  }();
  return command + Words{"--no-default-config"} + ofGcc;
}

std::optional<Path> findOpenMpLibrary() { return ifExists(llvmRoot() / "lib" / "libomp.so"); }

std::optional<Path> findBundledCccl() { return ifExists(toolkitPath(toolkit::kCcclFolder)); }

} // namespace cuweft
