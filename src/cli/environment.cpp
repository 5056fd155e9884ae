#include "cli/environment.h"

#include "command/toolkit.h"
#include "compiler/architecture.h"
#include "compiler/foreign_toolkit.h"
#include "support/settings.h"
#include "support/toolkit_layout.h"

namespace cuweft::cli {

bool usesGpu() {
  const std::string_view device = setting::kDevice.value().value_or("auto");
  return device == "auto" ? compiler::findGpu().has_value() : device != "cpu";
}

std::vector<Variable> toolkitVariables(bool withGpu) {
  std::vector<Variable> variables;
  // Each build system has its own name for the toolkit.
  for (const char *name :
       {"CUWEFT_HOME", "CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDAToolkit_ROOT", "CUDA_BIN_PATH"})
    variables.push_back({name, toolkitRoot()});
  variables.push_back({"CUDACXX", toolkitPath("bin") / "nvcc"});

  const auto prepend = [&](const char *name, const char *folder) {
    variables.push_back({name, toolkitPath(folder), true});
  };
  prepend("PATH", "bin");
  prepend("LIBRARY_PATH", toolkit::kLibraryFolder);
  prepend("LD_LIBRARY_PATH", toolkit::kLibraryFolder);
  if (!withGpu)
    for (const char *folder : {toolkit::kDriverFolder, toolkit::kSonamesFolder})
      prepend("LD_LIBRARY_PATH", folder);
  // For what a Makefile gives to GCC itself.
  prepend("COMPILER_PATH", toolkit::kLinkerFolder);
  if (compiler::foreignHeadersAreSearched())
    for (const char *name : {"C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
      prepend(name, toolkit::kLackingFolder);
  prepend("PYTHONPATH", toolkit::kPythonFolder);
  return variables;
}

void enterEnvironment() {
  const bool withGpu = usesGpu();
  for (auto &[name, value, isPrepended] : toolkitVariables(withGpu)) {
    if (withGpu && std::string_view(name) != "PYTHONPATH") continue;
    if (const auto rest = environmentValue(name); rest && isPrepended) (value += ':') += *rest;
    setenv(name, value.c_str(), true);
  }
}

} // namespace cuweft::cli
