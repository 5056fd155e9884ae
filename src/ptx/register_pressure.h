// How many registers a GPU cannot do without.
#pragma once

#include "ptx/module.h"

namespace cuweft::ptx {

// A lower bound on the 32-bit registers of each thread, however the code is scheduled. It is 0 if
// the kernel's directives limit its registers, as the assembler then spills the rest.
uint32_t leastRegisters(const Function &kernel);

} // namespace cuweft::ptx
