#pragma once

#include <cuda.h>
#include <driver_types.h>

namespace cuweft::runtime {

CUlaunchConfig driverConfig(const cudaLaunchConfig_t &config);

} // namespace cuweft::runtime
