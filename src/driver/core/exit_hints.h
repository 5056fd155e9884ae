// What a program is told as it exits: of a fault that it never read, or a kernel that it cut short.
#pragma once

#include <cuda.h>

#include <string>

namespace cuweft::driver {

// For a thread that does not hold the driver's lock.
void noteFault(const std::string &kernel, CUresult error);

// Nobody can see a program test a result. But one that has noticed an error asks for its name.
void noteErrorRead(CUresult error);

} // namespace cuweft::driver
