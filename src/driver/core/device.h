// What devices have in common: the limits of an H100.
#pragma once

#include "driver/core/driver.h"
#include "driver/core/errors.h"

namespace cuweft::driver {

// For attributes that all devices have in common.
int attributeOf(CUdevice_attribute attribute);

// The ordinal of a location on a device, or CU_DEVICE_CPU for one on the host.
int ordinalOf(const CUmemLocation &location);

// Copies as much of the text as fits, and ends it with a NUL. Returns the length copied.
size_t copyText(char *buffer, size_t capacity, std::string_view text);

} // namespace cuweft::driver
