#include "cli/commands.h"
#include "command/toolkit.h"
#include "compiler/foreign_toolkit.h"
#include "support/toolkit_layout.h"

namespace cuweft::cli {

int env(CLI::App &app, const Words &arguments) {
  parse(*app.footer("Use it as: eval \"$(cuweft env)\""), arguments);
  const auto set = [](const char *name, const std::string &value) {
    fmt::print("export {}={}\n", name, joinWords({value}));
  };
  const auto prepend = [](const char *name, const std::string &folder) {
    fmt::print("export {0}={1}\"${{{0}:+:${0}}}\"\n", name, joinWords({folder}));
  };

  // Each build system has its own name for the toolkit.
  for (const char *name :
       {"CUWEFT_HOME", "CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDAToolkit_ROOT", "CUDA_BIN_PATH"})
    set(name, toolkitRoot());
  set("CUDACXX", toolkitPath("bin") / "nvcc");
  prepend("PATH", toolkitPath("bin"));
  prepend("LIBRARY_PATH", toolkitPath(toolkit::kLibraryFolder));
  prepend("LD_LIBRARY_PATH", toolkitPath(toolkit::kLibraryFolder));
  // For what a Makefile gives to GCC itself.
  prepend("COMPILER_PATH", toolkitPath(toolkit::kLinkerFolder));
  if (compiler::foreignHeadersAreSearched())
    for (const char *name : {"C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
      prepend(name, toolkitPath(toolkit::kLackingFolder));
  prepend("PYTHONPATH", toolkitPath(kPythonFolder));
  return 0;
}

} // namespace cuweft::cli
