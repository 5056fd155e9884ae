#include "runtime/contexts.h"

#include "runtime/driver.h"
#include "support/immortal.h"

#include <map>
#include <mutex>
#include <optional>
#include <utility>

namespace cuweft::runtime {
namespace {

struct PrimaryContexts {
  struct Context {
    CUcontext handle = nullptr; // After a reset, threads still have it as their current one.
    bool retained = false;
  };

  std::mutex mutex;
  std::map<int, Context> byDevice;
};

std::atomic<int> defaultDevice = 0;
thread_local std::optional<int> chosenDevice;

// A thread that has not seen every reset must ask whether its context is still alive.
std::atomic<unsigned> resets = 0;
thread_local unsigned resetsSeen = 0;

std::optional<int> deviceOfPrimary(CUcontext handle) {
  PrimaryContexts &contexts = immortal<PrimaryContexts>();
  const std::lock_guard lock(contexts.mutex);
  for (const auto &[device, context] : contexts.byDevice)
    if (context.handle == handle) return device;
  return std::nullopt;
}

} // namespace

CUcontext currentContext() {
  CUcontext context = nullptr;
  driver::cuCtxGetCurrent(&context);
  return context;
}

void ensureContext() {
  check(startDriver());
  const unsigned resetsNow = resets.load(std::memory_order_acquire);
  const CUcontext context = currentContext();
  if (context && resetsSeen == resetsNow) return;
  if (!context || deviceOfPrimary(context))
    driver::cuCtxSetCurrent(primaryContext(currentDevice()));
  resetsSeen = resetsNow;
}

bool inProgramsContext() {
  const CUcontext context = currentContext();
  return context && !deviceOfPrimary(context);
}

int currentDevice() {
  const CUcontext context = currentContext();
  if (!context) return chosenDevice.value_or(defaultDevice);
  if (const std::optional<int> device = deviceOfPrimary(context)) return *device;
  CUdevice device = 0;
  driver::cuCtxGetDevice(&device);
  return device;
}

void useDevice(int device) {
  driver::cuCtxSetCurrent(primaryContext(device));
  chosenDevice = device;
}

void setDefaultDevice(int device) { defaultDevice = device; }

CUcontext primaryContext(int device) {
  checkDevice(device);
  PrimaryContexts &contexts = immortal<PrimaryContexts>();
  const std::lock_guard lock(contexts.mutex);
  PrimaryContexts::Context &context = contexts.byDevice[device];
  if (!context.retained) driver::cuDevicePrimaryCtxRetain(&context.handle, device);
  context.retained = true;
  return context.handle;
}

void resetDevice(int device) {
  unsigned flags = 0;
  int active = 0;
  driver::cuDevicePrimaryCtxGetState(device, &flags, &active);
  if (!active) return;
  // It may have been the driver API that made the context. Learn its handle while it lives.
  primaryContext(device);

  PrimaryContexts &contexts = immortal<PrimaryContexts>();
  const std::lock_guard lock(contexts.mutex);
  driver::cuDevicePrimaryCtxReset(device);
  if (std::exchange(contexts.byDevice[device].retained, false))
    driver::cuDevicePrimaryCtxRelease.attempt(device);
  ++resets;
}

int deviceCount() {
  int count = 0;
  driver::cuDeviceGetCount(&count);
  return count;
}

void checkDevice(int device) {
  require(device >= 0 && device < deviceCount(), cudaErrorInvalidDevice);
}

} // namespace cuweft::runtime
