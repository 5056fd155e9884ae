/* Thrust 1.x includes this, and uses nothing of it. We have the runtime's cudaOccupancy calls, but
 * not the stand-alone calculator, whose names begin with cudaOcc alone. */
#pragma once

#include "cuda_runtime_api.h"
