/* An old name that programs still include. */
#pragma once

#include "cuda_runtime.h"
