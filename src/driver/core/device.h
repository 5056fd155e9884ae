// The CPU devices that CUDA_VISIBLE_DEVICES leaves, each with the limits of an H100.
#pragma once

#include "driver/core/errors.h"

#include <memory>

namespace cuweft::driver {

class Context;

struct Device {
  // Fails unless there is such a device.
  static Device &from(CUdevice ordinal);
  static int count();

  int ordinal = 0;
  // Which one it is, whatever is visible.
  int slot = 0;
  std::shared_ptr<Context> primaryContext;
  unsigned primaryRetains = 0;
};

// Whether cuInit has succeeded in this very process: a forked child has none of our threads.
// Needs no lock.
bool isInitialized();
bool isForkedChild();

// For attributes that all devices have in common.
int attributeOf(CUdevice_attribute attribute);

// The ordinal of a location on a device, or CU_DEVICE_CPU for one on the host.
int ordinalOf(const CUmemLocation &location);

// Copies as much of the text as fits, and ends it with a NUL. Returns the length copied.
size_t copyText(char *buffer, size_t capacity, std::string_view text);

} // namespace cuweft::driver
