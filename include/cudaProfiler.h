/* The profiler's calls, which cuda.h declares. */
#pragma once

#include "cuda.h"
