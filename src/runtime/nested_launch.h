// The host's part in dynamic parallelism, which abi/nested_launch.h describes.
#pragma once

#include "runtime/module.h"

namespace cuweft::runtime {

// Launches a kernel that uses the queue, and then all that it and its descendants queue. Returns
// when they have ended. As with any launch, a kernel's fault is left for a later call to report.
void launchWithDescendants(Module &module, const CUlaunchConfig &config, CUfunction kernel,
                           void **arguments);

} // namespace cuweft::runtime
