// Where this cuweft is, and the tools that it builds with.
#pragma once

#include <optional>

#include "command/files.h"
#include "command/words.h"

namespace cuweft {

// The version of CUDA that programs and build systems are told.
inline constexpr int kCudaMajor = 13, kCudaMinor = 0, kCudaBuild = 0;

// What a tool prints for --version. Build systems look for NVIDIA's title and release in it.
std::string versionText(std::string_view title);

// The built or installed tree that holds this code, and a place in it (see
// support/toolkit_layout.h).
const Path &toolkitRoot();
Path toolkitPath(const char *relative);

// One of LLVM's programs, of the version that our passes were built for.
std::optional<Path> findLlvmTool(const char *name);
Path llvmTool(const char *name);

// Whether LLVM came with this cuweft, as in a wheel. Nothing has then installed a C++ library.
bool isLlvmBundled();

// Clang, set to use the system's C and C++ libraries.
Words clangDriver();

// The OpenMP library that Clang's code calls. It serves GCC's code too.
std::optional<Path> findOpenMpLibrary();

// The folder of Thrust, CUB and libcu++, when they came with cuweft.
std::optional<Path> findBundledCccl();

} // namespace cuweft
