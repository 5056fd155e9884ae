/* The runtime API and, in a CUDA source, all that device code may use without an include. The
 * compiler driver reads this before every CUDA source. */
#pragma once

/* Programs test this macro to learn whether the runtime is declared. */
#define __CUDA_RUNTIME_H__

#include "cuweft/qualifiers.h"

/* First, so that the standard library finds the device's overloads of its functions. */
#if defined(__CUDA__) && __has_include("cuweft/device.h")
#include "cuweft/device.h"
#endif

#ifdef __CUDACC_RTC__
#include "cuweft/nvrtc_builtins.h"
#endif

#include "cuda_runtime_api.h"
#include "device_types.h"
#include "driver_functions.h"
#include "library_types.h"
#include "vector_functions.h"

#ifdef __cplusplus
/* Programs may include this header inside extern "C". */
extern "C++" {
#include "channel_descriptor.h"
#include "cuweft/runtime/occupancy.h"
#include "cuweft/runtime/typed_calls.h"
#include "cuweft/texture/reference.h"
}
#endif

#ifdef __CUDA__
#ifndef __CUDACC_RTC__
/* nvcc reads these, and programs have come to rely on it. */
#include <assert.h>
#include <cmath>
#include <cstdlib>
#include <ctype.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>
#endif

#include "cuda_device_runtime_api.h"
#include "cuweft/texture/fetch.h"
#include "cuweft/texture/surface.h"
#endif
