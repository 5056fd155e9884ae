// Where a Python script is, when it calls CUDA.
//
// The calling thread may have let go of the interpreter's lock, and must not wait for that inside
// the driver. Python's faulthandler needs no lock: on a signal, it writes that thread's stack.
#pragma once

#include "check/base/finding.h"

#include <span>

namespace cuweft::check {

// Code under the folders, which are one to a line, is not the user's.
void followScript(int signal, int stacks, std::string_view libraryFolders);
bool isScript();

// This thread's innermost line that is the user's, or null. It lasts, and is one for each line.
const Location *scriptLine();

// That line in what faulthandler has written.
std::optional<Location> findUsersLine(std::string_view stack,
                                      std::span<const std::string> libraryFolders);

} // namespace cuweft::check
