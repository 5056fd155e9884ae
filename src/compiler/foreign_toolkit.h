// NVIDIA's toolkit, where it is installed too. Nothing may be taken from it: what cuweft lacks
// fails by name, through the stand-ins of cmake/Lacking.cmake.
#pragma once

#include "command/files.h"
#include "command/words.h"
#include "compiler/diagnostics.h"

namespace cuweft::compiler {

bool holdsForeignHeaders(const Path &folder);
bool holdsForeignLibraries(const Path &folder);

// Whether compilers would find its headers unasked. Only then are the stand-ins searched, since
// __has_include takes them for the real thing.
bool foreignHeadersAreSearched();

// The last of a compiler's -isystem flags, which put the stand-ins before those headers.
Words hidingArguments();

// Names the feature that a missing header belongs to, and drops the errors that follow from it.
void explainLackingHeaders(std::vector<Diagnostic> &diagnostics);

// After a failed link, a note for each of these -l flags that found only a stand-in.
std::string explainLackingLibraries(const Words &libraries);

} // namespace cuweft::compiler
