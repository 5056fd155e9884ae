// The driver's side of abi/library_work.h.
#pragma once

#include "abi/library_work.h"

#include <cuda.h>

namespace cuweft::driver {

void submitLibraryWork(CUstream stream, abi::LibraryWork work);

} // namespace cuweft::driver
