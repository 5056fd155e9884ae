/* The types of the driver's calls, for the addresses that cuGetProcAddress gives. */
#pragma once

#include "cuda.h"

#define CUWEFT_DRIVER_CALL(name, revision, perThread, since, support, parameters)                  \
  typedef CUresult(*PFN_##name##_v##since) parameters;                                             \
  typedef PFN_##name##_v##since PFN_##name;
#include "cuweft/driver/calls.def"
