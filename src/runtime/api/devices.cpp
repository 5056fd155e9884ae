// Versions, and choosing and setting up a device.
#include "runtime/api.h"
#include "runtime/contexts.h"

#include <span>

namespace cuweft::runtime {
namespace {

void setFlags(int device, unsigned flags) {
  checkDevice(device);
  require(!(flags & ~cudaDeviceMask) && std::popcount(flags & cudaDeviceScheduleMask) <= 1);
  // Host memory can always be mapped, and the driver no longer takes the flag.
  driver::cuDevicePrimaryCtxSetFlags(device, flags & ~cudaDeviceMapHost);
}

} // namespace

void api::cudaRuntimeGetVersion(int *version) { required(version) = CUDART_VERSION; }

void api::cudaDriverGetVersion(int *version) {
  required(version) = 0; // It stays so if there is no driver.
  driver::cuDriverGetVersion.attempt(version);
}

void api::cudaGetDriverEntryPointByVersion(const char *symbol, void **function, unsigned version,
                                           unsigned long long flags,
                                           cudaDriverEntryPointQueryResult *result) {
  if (flags == cudaEnableDefault && perThreadDefaultStream)
    flags = cudaEnablePerThreadDefaultStream;
  driver::cuGetProcAddress(symbol, function, version, flags, result);
}

void api::cudaGetDriverEntryPoint(const char *symbol, void **function, unsigned long long flags,
                                  cudaDriverEntryPointQueryResult *result) {
  api::cudaGetDriverEntryPointByVersion(symbol, function, CUDART_VERSION, flags, result);
}

void api::cudaGetDeviceCount(int *count) {
  required(count) = 0;
  check(startDriver());
  *count = deviceCount();
}

void api::cudaGetDevice(int *device) { required(device) = currentDevice(); }

void api::cudaSetDevice(int device) { useDevice(device); }

void api::cudaInitDevice(int device, unsigned deviceFlags, unsigned flags) {
  require(!(flags & ~cudaInitDeviceFlagsAreValid));
  if (flags) setFlags(device, deviceFlags);
  primaryContext(device);
}

void api::cudaSetValidDevices(int *devices, int count) {
  require(count >= 0 && count <= deviceCount() && (devices || !count));
  for (const int device : std::span(devices, count)) checkDevice(device);
  setDefaultDevice(count ? devices[0] : 0);
}

void api::cudaSetDeviceFlags(unsigned flags) { setFlags(currentDevice(), flags); }

void api::cudaGetDeviceFlags(unsigned *flags) {
  require(flags != nullptr);
  int active = 1;
  if (inProgramsContext())
    driver::cuCtxGetFlags(flags);
  else
    driver::cuDevicePrimaryCtxGetState(currentDevice(), flags, &active);
  *flags = active ? *flags | cudaDeviceMapHost : *flags & ~cudaDeviceMapHost;
}

void api::cudaDeviceReset() { resetDevice(currentDevice()); }

void api::cudaThreadExit() { api::cudaDeviceReset(); }

void api::cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  driver::cuCtxEnablePeerAccess(primaryContext(peer), flags);
}

void api::cudaDeviceDisablePeerAccess(int peer) {
  driver::cuCtxDisablePeerAccess(primaryContext(peer));
}

void api::cudaStreamCreate(cudaStream_t *stream) {
  driver::cuStreamCreate(stream, cudaStreamDefault);
}

void api::cudaEventCreate(cudaEvent_t *event) { driver::cuEventCreate(event, cudaEventDefault); }

} // namespace cuweft::runtime
