/* How a surface is read and written. */
#pragma once

#include "driver_types.h"

#define cudaSurfaceType1D 0x01
#define cudaSurfaceType2D 0x02
#define cudaSurfaceType3D 0x03
#define cudaSurfaceTypeCubemap 0x0C
#define cudaSurfaceType1DLayered 0xF1
#define cudaSurfaceType2DLayered 0xF2
#define cudaSurfaceTypeCubemapLayered 0xFC

typedef enum cudaSurfaceBoundaryMode {
  cudaBoundaryModeZero,
  cudaBoundaryModeClamp,
  cudaBoundaryModeTrap
} cudaSurfaceBoundaryMode;

typedef enum cudaSurfaceFormatMode {
  cudaFormatModeForced,
  cudaFormatModeAuto
} cudaSurfaceFormatMode;

typedef unsigned long long cudaSurfaceObject_t;

/* The host's side of a surface<void, type> variable, which CUDA 12 removed. */
typedef struct surfaceReference {
  cudaChannelFormatDesc channelDesc;
} surfaceReference;
