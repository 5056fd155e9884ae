// The variables with which build systems and Python's packages find this toolkit.
#pragma once

#include <string>
#include <vector>

namespace cuweft::cli {

struct Variable {
  const char *name;
  std::string value;
  bool isPrepended = false; // To a list of folders.
};

// Whether NVIDIA's own packages should be left to use a GPU.
bool usesGpu();

std::vector<Variable> toolkitVariables(bool withGpu);

// Sets them for the commands that this process starts. Where those should use a GPU, it sets only
// what lets the profiler take a script to the CPU.
void enterEnvironment();

} // namespace cuweft::cli
