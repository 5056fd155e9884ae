// Everything that device code may use without an include.
//
// Every compile reads these headers twice, so they include nothing of the system's and leave all
// long definitions to libdevice. They must be read before <cmath>: see device/math.h.
#pragma once
#pragma GCC system_header

#include "device/atomics.h"
#include "device/builtin_variables.h"
#include "device/c_library.h"
#include "device/dialect.h"
#include "device/float_intrinsics.h"
#include "device/host_math.h"
#include "device/integer_intrinsics.h"
#include "device/math.h"
#include "device/memory.h"
#include "device/min_max.h"
#include "device/ordered_atomics.h"
#include "device/packed_intrinsics.h"
#include "device/synchronization.h"
#include "device/warp.h"
