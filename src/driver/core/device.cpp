#include "driver/core/device.h"

namespace cuweft::driver {

Device &Device::from(CUdevice ordinal) {
  require(ordinal >= 0 && ordinal < count(), CUDA_ERROR_INVALID_DEVICE);
  return theDriver().devices[ordinal];
}

int Device::count() { return int(theDriver().devices.size()); }

int ordinalOf(const CUmemLocation &location) {
  if (location.type == CU_MEM_LOCATION_TYPE_DEVICE) return Device::from(location.id).ordinal;
  // The host counts as one NUMA node.
  require(location.type == CU_MEM_LOCATION_TYPE_HOST ||
          location.type == CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT ||
          (location.type == CU_MEM_LOCATION_TYPE_HOST_NUMA && location.id == 0));
  return CU_DEVICE_CPU;
}

size_t copyText(char *buffer, size_t capacity, std::string_view text) {
  if (!buffer || !capacity) return 0;
  const size_t length = text.copy(buffer, capacity - 1);
  buffer[length] = '\0';
  return length;
}

} // namespace cuweft::driver
