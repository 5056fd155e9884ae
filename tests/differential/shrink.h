#pragma once

#include "kernel.h"

#include <functional>

namespace cuweft::differential {

// Removes statements, and replaces others by their bodies, for as long as the kernel still fails.
Kernel shrink(Kernel kernel, const std::function<bool(const Kernel &)> &fails);

} // namespace cuweft::differential
