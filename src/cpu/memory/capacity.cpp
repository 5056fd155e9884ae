#include "cpu/memory/capacity.h"

#include "cpu/control_group.h"
#include "cpu/usage.h"
#include "support/settings.h"
#include "support/size.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <charconv>

namespace cuweft::cpu {

int deviceCount() {
  static const int count = [] {
    const std::string_view text = setting::kCpuDevices.value().value_or("1");
    int asked = 0;
    const char *end = std::from_chars(text.begin(), text.end(), asked).ptr;
    if (end == text.end() && asked >= 1 && asked <= kMaxDevices) return asked;
    printMessage(fmt::format("ignoring CUWEFT_CPU_DEVICES={}: it must be a number from 1 to {}",
                             text, kMaxDevices));
    return 1;
  }();
  return count;
}

uint64_t hostMemoryBytes() {
  static const uint64_t bytes = [] {
    const uint64_t machine = uint64_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    return std::min(machine, readControlGroupLimits().memoryBytes);
  }();
  return bytes;
}

uint64_t deviceMemoryBytes() {
  static const uint64_t bytes = [] {
    const auto text = setting::kMemory.value();
    if (!text) return hostMemoryBytes();
    if (const uint64_t size = parseSize(*text).value_or(0)) return size;
    printMessage(
        fmt::format("ignoring CUWEFT_MEMORY={}: it must be a size, such as 512M or 2G", *text));
    return hostMemoryBytes();
  }();
  return bytes;
}

uint64_t freeDeviceBytes(int device) { return deviceMemoryBytes() - usageOf(device).bytes; }

Charge::Charge(int device, uint64_t bytes) : device_(device), bytes_(bytes) {
  std::atomic<uint64_t> &total = usageOf(device).bytes;
  uint64_t charged = total;
  do {
    if (bytes > deviceMemoryBytes() - charged) throw std::bad_alloc();
  } while (!total.compare_exchange_weak(charged, charged + bytes));
}

Charge::~Charge() { usageOf(device_).bytes -= bytes_; }

} // namespace cuweft::cpu
