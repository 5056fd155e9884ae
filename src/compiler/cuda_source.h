// Compiles one CUDA source.
#pragma once

#include "compiler/options.h"

namespace cuweft::compiler {

struct CudaJob {
  Path source;
  Path object;               // Empty if only the device code is wanted.
  Words dependencyArguments; // -MD and its like.
  bool colours = false;
  bool assembly = false; // Write the object as text, for any assembler.
  bool checkPtx = false;
};

struct CudaResult {
  bool succeeded = false;
  std::string ptx;
  std::string diagnostics;
};

// The device side becomes PTX while the host side is being compiled, by a second Clang. Our pass
// in that one waits at the last moment for the image of the device code, which comes on its stdin.
CudaResult compileCuda(const Options &options, const CudaJob &job, ScratchFolder &scratch);

// The text of a .ptx input. Throws Error if it is not sound.
std::string readPtxSource(const Options &options, const Path &source);

// Makes an object whose relocatable device code is that input.
void wrapPtx(Options options, const Path &source, const Path &object);

// With -v, prints the command as nvcc does, since build systems read it. False for a dry run.
bool announce(const Options &options, const Words &command);

} // namespace cuweft::compiler
