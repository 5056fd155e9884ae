// Enough of NVIDIA's driver to be chosen or passed over. MOCK_GPU gives the architecture of its one
// GPU, or 0 for none, and MOCK_VERSION the CUDA version that it supports.
#include <cuda.h>

#include <cstdio>
#include <string>

namespace {

int setting(const char *name) { return std::stoi(getenv(name)); }

template <class T> CUresult answer(T *place, T value) {
  *place = value;
  return CUDA_SUCCESS;
}

} // namespace

CUresult cuInit(unsigned) { return setting("MOCK_GPU") ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE; }
CUresult cuDriverGetVersion(int *version) { return answer(version, setting("MOCK_VERSION")); }
CUresult cuDeviceGetCount(int *count) { return answer(count, 1); }
CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice) { return answer(uuid, {}); }
CUresult cuDeviceTotalMem(size_t *bytes, CUdevice) { return answer(bytes, size_t{1} << 30); }

CUresult cuDeviceGetName(char *name, int capacity, CUdevice) {
  std::snprintf(name, capacity, "mock GPU");
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice) {
  if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
    return answer(value, setting("MOCK_GPU") / 10);
  if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)
    return answer(value, setting("MOCK_GPU") % 10);
  return CUDA_ERROR_INVALID_VALUE;
}
