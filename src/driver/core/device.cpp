#include "driver/core/device.h"

#include "cpu/base/debug_session.h"
#include "cpu/base/identity.h"
#include "cpu/memory/capacity.h"
#include "cpu/memory/usage.h"
#include "driver/api.h"
#include "driver/core/active_tool.h"
#include "support/settings.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <charconv>
#include <cstring>
#include <vector>

namespace cuweft::driver {
namespace {

enum class Phase { NotInitialized, Initialized, ForkedChild };
std::atomic<Phase> phase;

std::vector<Device> &devices() {
  static auto &all = *new std::vector<Device>;
  return all;
}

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

Device &Device::from(CUdevice ordinal) {
  require(ordinal >= 0 && ordinal < count(), CUDA_ERROR_INVALID_DEVICE);
  return devices()[ordinal];
}

int Device::count() { return int(devices().size()); }

bool isInitialized() { return phase == Phase::Initialized; }
bool isForkedChild() { return phase == Phase::ForkedChild; }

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

void api::cuInit(unsigned flags) {
  require(flags == 0);
  if (isInitialized()) return;
  loadTool();
  for (const int slot : visibleSlots()) devices().push_back({Device::count(), slot});
  for (const Device &device : devices()) cpu::listDeviceAs(device.ordinal, device.slot);
  cpu::describeDevicesToDebugger(Device::count());
  require(Device::count() > 0, CUDA_ERROR_NO_DEVICE);
  pthread_atfork(nullptr, nullptr, [] { phase = Phase::ForkedChild; });
  phase = Phase::Initialized;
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
  const auto found = std::ranges::find_if(devices(), [&](auto &d) { return id->names(d.slot); });
  require(found != devices().end(), CUDA_ERROR_INVALID_DEVICE);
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

} // namespace cuweft::driver
