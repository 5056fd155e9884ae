// Chooses between NVIDIA's driver and cuweft's, as CUWEFT_DEVICE says, and opens it.
#pragma once

#include <string_view>

namespace cuweft::runtime {

// Tells the choice about some of the program's device code: which cuweft built it, and what a GPU
// needs to load it. Too late once the choice is made.
void announceDeviceCode(std::string_view root, std::string_view ptx);

// A handle for dlsym, the same at every call. The driver may not be initialised yet. Null if there
// is none, and then the reason has been printed.
void *chosenDriver();

// Whether anything in the process has opened either driver. It makes no choice.
bool someDriverIsOpen();

} // namespace cuweft::runtime
