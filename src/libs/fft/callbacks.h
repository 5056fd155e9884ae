// Callbacks are the program's own device functions, so only a kernel that is linked with its device
// code can call them. libcufft_static.a brings such kernels. They move a transform's elements
// between the callbacks and packed arrays.
#pragma once

#include <cuda.h>
#include <cuweft/fft/extended_types.h>

#include <cstdint>

namespace cuweft::libs::fft {

// The kernels' one parameter. Programs hold those kernels, so it cannot change.
struct CallbackArguments {
  void *function, *info, *data;
  CUdeviceptr packed;
  uint64_t count;
  struct Axis {
    uint64_t size, step;
  } axes[4]; // The innermost first, and the batch last.
};

} // namespace cuweft::libs::fft

// cufftXtSetCallback, given the kernel for this type of callback.
extern "C" [[gnu::visibility("default")]] cufftResult
cuweftFftSetCallback1(cufftHandle plan, void **functions, cufftXtCallbackType type, void **infos,
                      CUfunction kernel);
