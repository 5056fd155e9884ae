/* Makers of the structures that describe a copy in three dimensions. */
#pragma once

#include "driver_types.h"

__CUWEFT_HOST_DEVICE cudaPitchedPtr make_cudaPitchedPtr(void *memory, size_t pitch, size_t width,
                                                        size_t height) {
  cudaPitchedPtr pitched = {memory, pitch, width, height};
  return pitched;
}

__CUWEFT_HOST_DEVICE cudaPos make_cudaPos(size_t x, size_t y, size_t z) {
  cudaPos position = {x, y, z};
  return position;
}

__CUWEFT_HOST_DEVICE cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) {
  cudaExtent extent = {width, height, depth};
  return extent;
}
