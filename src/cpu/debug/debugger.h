// The debugger, as the rest of cuweft sees it: one more observer of a launch.
#pragma once

#include "cpu/executor/observer.h"
#include "cpu/program/launch.h"

namespace cuweft::cpu {

// Null unless gdb is attached and can stop in the kernel. Tells the user, once, if it cannot.
std::unique_ptr<GridObserver> debuggerFor(const Launch &launch);

} // namespace cuweft::cpu
