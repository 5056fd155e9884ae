// Programs name what is on the device by host addresses: a kernel by its stub, a variable by its
// shadow. Constructors that the compiler writes tell the runtime which is which.
#pragma once

#include "runtime/module.h"

#include <atomic>
#include <memory>

namespace cuweft::runtime {

struct Symbol {
  enum class Kind { Kernel, Variable, Managed, Texture, Surface };

  Kind kind;
  std::shared_ptr<Module> module;
  const char *name;                  // On the device.
  bool readsNormalized = false;      // A texture's mode is cudaReadModeNormalizedFloat.
  std::atomic<CUkernel> kernel;      // Once it is loaded.
  std::atomic<bool> launchesKernels; // Known by then.
};

// Null if there is none. It lives until its program or shared library is unloaded.
Symbol *findSymbol(const void *address);

// For the address of a __global__ function, or a kernel's handle.
CUkernel kernelOf(const void *kernel);

// The same, in the current context.
CUfunction functionOf(const void *kernel);

// The __global__ function that the driver knows by either handle, or null.
const void *stubOf(CUkernel kernel, CUfunction function);

struct DeviceRange {
  char *start = nullptr;
  size_t bytes = 0;
};

// Where a __device__, __constant__ or __managed__ variable is in the current context.
DeviceRange variableAt(const void *symbol);

} // namespace cuweft::runtime
