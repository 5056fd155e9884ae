// Defines a function for a row of the driver's tables of calls.
#pragma once

#include "support/define_function.h"

#include <cuda.h>

// It is a macro for programs, and the name of an older call here.
#undef cuGraphInstantiate

#define CUWEFT_DEFINE_CALL(...) CUWEFT_DEFINE_FUNCTION(CUresult, __VA_ARGS__)
