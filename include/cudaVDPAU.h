/* The driver API's calls for VDPAU. cuda.h declares them, but cannot name the type of VDPAU's
   function that finds the others. */
#pragma once

#include "cuda.h"

#define cuVDPAUGetDevice(device, vdpDevice, find)                                                  \
  cuVDPAUGetDevice(device, vdpDevice, (void *)(find))
#define cuVDPAUCtxCreate(context, flags, device, vdpDevice, find)                                  \
  cuVDPAUCtxCreate(context, flags, device, vdpDevice, (void *)(find))
