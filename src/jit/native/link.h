// Makes a shared object, so that the loader, gdb and perf all see an ordinary file.
#pragma once

#include <string>
#include <string_view>

namespace cuweft::jit {

// Throws Refusal. Touches no disk, so that it works where none can be written.
std::string linkSharedObject(std::string_view object);

} // namespace cuweft::jit
