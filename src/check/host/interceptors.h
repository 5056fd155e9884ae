// A system call fails on a page that we protect, where an instruction would fault and go on. So the
// C library's functions that pass a buffer to the system are intercepted, as sanitizers do.
#pragma once

#include <cstddef>

namespace cuweft::check {

// Returns where the system may reach the buffer.
using Redirect = void *(*)(const void *buffer, size_t bytes, bool isWritten);

// In all objects that are loaded now. It is cheap if none has been loaded since the last call.
void interceptTransfers(Redirect redirect);

} // namespace cuweft::check
