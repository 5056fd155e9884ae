// Chooses between NVIDIA's driver and cuweft's, as CUWEFT_DEVICE says, and opens it.
#pragma once

#include "abi/tracer.h"

#include <string_view>

namespace cuweft::loader {

// Tells the choice about some of the program's device code: which cuweft built it, and what a GPU
// needs to load it. Too late once the choice is made.
void announceDeviceCode(std::string_view root, std::string_view ptx);

// A handle for dlsym, the same at every call. The driver may not be initialised yet. Null if there
// is none, and then the reason has been printed.
void *chosenDriver();

// The chosen driver's function, or the profiler's stand-in for it. Null if there is none.
void *findDriverSymbol(const char *symbol);

// The profiler, if it has started this program.
const abi::Tracer *tracer();

// Whether anything in the process has opened either driver. It makes no choice.
bool someDriverIsOpen();

} // namespace cuweft::loader
