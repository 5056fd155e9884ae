// Intercepts functions of the C library, as sanitizers do.
#pragma once

#include "check/base/range.h"

#include <cstddef>

namespace cuweft::check {

// Returns where the system may reach the buffer.
using Redirect = void *(*)(const void *buffer, size_t bytes, bool isWritten);

// A system call fails on a page that we protect, where an instruction would fault and go on. So
// this takes over the functions that pass a buffer to the system, in all objects that are loaded
// now. It is cheap if none has been loaded since the last call.
void interceptTransfers(Redirect redirect);
// The same for free(), on which operator delete rests. `notice` hears of each block before it goes.
void interceptFrees(void (*notice)(Range block));

} // namespace cuweft::check
