// Starting the driver, and asking about it, its errors and its devices.
#include "cpu/base/debug_session.h"
#include "cpu/base/identity.h"
#include "cpu/memory/capacity.h"
#include "cpu/memory/usage.h"
#include "driver/api/api.h"
#include "driver/core/active_tool.h"
#include "driver/core/device.h"
#include "driver/core/exit_hints.h"
#include "support/settings.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <pthread.h>

namespace cuweft::driver {
namespace {

int slotNamed(std::string_view name) {
  int slot = -1;
  if (name.starts_with("GPU-")) {
    for (int candidate = 0; candidate < cpu::deviceCount(); ++candidate)
      if (cpu::uuidText(candidate).starts_with(name)) return candidate;
  } else {
    std::from_chars(name.begin(), name.end(), slot);
  }
  return slot < cpu::deviceCount() ? slot : -1;
}

// The list ends at the first entry that names no device.
std::vector<int> visibleSlots() {
  std::vector<int> slots;
  const char *variable = std::getenv(setting::kVisibleDevices.name);
  if (!variable) {
    for (int slot = 0; slot < cpu::deviceCount(); ++slot) slots.push_back(slot);
    return slots;
  }
  for (std::string_view list = variable; !list.empty();) {
    list.remove_prefix(std::min(list.find_first_not_of(' '), list.size()));
    const std::string_view name = list.substr(0, list.find(','));
    const int slot = slotNamed(name);
    if (slot < 0) break;
    require(std::ranges::find(slots, slot) == slots.end(), CUDA_ERROR_INVALID_DEVICE);
    slots.push_back(slot);
    list.remove_prefix(std::min(name.size() + 1, list.size()));
  }
  return slots;
}

} // namespace

void api::cuInit(unsigned flags) {
  require(flags == 0);
  if (theDriver().phase == Driver::Phase::Initialized) return;
  loadTool();
  for (const int slot : visibleSlots()) theDriver().devices.push_back({Device::count(), slot});
  for (const Device &device : theDriver().devices) cpu::listDeviceAs(device.ordinal, device.slot);
  cpu::describeDevicesToDebugger(Device::count());
  require(Device::count() > 0, CUDA_ERROR_NO_DEVICE);
  pthread_atfork(nullptr, nullptr, [] { theDriver().phase = Driver::Phase::ForkedChild; });
  theDriver().phase = Driver::Phase::Initialized;
}

void api::cuDriverGetVersion(int *version) { required(version) = CUDA_VERSION; }

void api::cuDeviceGet(CUdevice *device, int ordinal) {
  required(device) = Device::from(ordinal).ordinal;
}

void api::cuDeviceGetCount(int *count) { required(count) = Device::count(); }

void api::cuDeviceGetName(char *name, int capacity, CUdevice device) {
  require(name && capacity > 0);
  Device::from(device);
  static const std::string &text = *new std::string(cpu::deviceName());
  copyText(name, capacity, text);
}

void api::cuDeviceGetUuid(CUuuid *uuid, CUdevice device) {
  required(uuid) = std::bit_cast<CUuuid>(cpu::uuidOf(Device::from(device).slot));
}

void api::cuDeviceTotalMem(size_t *bytes, CUdevice device) {
  Device::from(device);
  required(bytes) = cpu::deviceMemoryBytes();
}

void api::cuDeviceGetPCIBusId(char *busId, int capacity, CUdevice device) {
  require(busId && capacity > 0);
  copyText(busId, capacity, cpu::busIdText(Device::from(device).slot, 4));
}

void api::cuDeviceGetByPCIBusId(CUdevice *device, const char *busId) {
  require(device && busId);
  const auto id = cpu::BusId::parse(busId);
  require(id.has_value());
  const auto found =
      std::ranges::find_if(theDriver().devices, [&](auto &d) { return id->names(d.slot); });
  require(found != theDriver().devices.end(), CUDA_ERROR_INVALID_DEVICE);
  *device = found->ordinal;
}

void api::cuDeviceCanAccessPeer(int *canAccess, CUdevice device, CUdevice peer) {
  required(canAccess) = &Device::from(device) != &Device::from(peer);
}

void api::cuDeviceGetP2PAttribute(int *value, CUdevice_P2PAttribute attribute, CUdevice device,
                                  CUdevice peer) {
  require(&Device::from(device) != &Device::from(peer), CUDA_ERROR_INVALID_DEVICE);
  switch (attribute) {
  case CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED:
  case CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED:
  case CU_DEVICE_P2P_ATTRIBUTE_CUDA_ARRAY_ACCESS_SUPPORTED: required(value) = 1; return;
  case CU_DEVICE_P2P_ATTRIBUTE_PERFORMANCE_RANK:
  case CU_DEVICE_P2P_ATTRIBUTE_ONLY_PARTIAL_NATIVE_ATOMIC_SUPPORTED: required(value) = 0; return;
  }
  fail(CUDA_ERROR_INVALID_VALUE);
}

void api::cuDeviceGetExecAffinitySupport(int *isSupported, CUexecAffinityType, CUdevice device) {
  Device::from(device);
  required(isSupported) = false;
}

// The profiler sees these on their way to any driver.
void api::cuProfilerStart() {}
void api::cuProfilerStop() {}

void api::cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  const int slot = Device::from(device).slot;
  require(attribute > 0 && attribute < CU_DEVICE_ATTRIBUTE_MAX);
  required(value) = attribute == CU_DEVICE_ATTRIBUTE_PCI_BUS_ID ? slot : attributeOf(attribute);
}

void api::cuDeviceComputeCapability(int *major, int *minor, CUdevice device) {
  api::cuDeviceGetAttribute(major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
  api::cuDeviceGetAttribute(minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
}

void api::cuDeviceGetProperties(CUdevprop *properties, CUdevice device) {
  Device::from(device);
  required(properties) = {
      attributeOf(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
      {attributeOf(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
       attributeOf(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
       attributeOf(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)},
      {attributeOf(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X),
       attributeOf(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
       attributeOf(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)},
      attributeOf(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
      attributeOf(CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY),
      attributeOf(CU_DEVICE_ATTRIBUTE_WARP_SIZE),
      attributeOf(CU_DEVICE_ATTRIBUTE_MAX_PITCH),
      attributeOf(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK),
      attributeOf(CU_DEVICE_ATTRIBUTE_CLOCK_RATE),
      attributeOf(CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT),
  };
}

void api::cuGetErrorName(CUresult error, const char **name) {
  required(name) = nullptr;
  *name = textOf(error).name;
  noteErrorRead(error);
}

void api::cuGetErrorString(CUresult error, const char **description) {
  required(description) = nullptr;
  *description = textOf(error).description;
  noteErrorRead(error);
}

} // namespace cuweft::driver
