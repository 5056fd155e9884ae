#include "cpu/memory/capacity.h"

#include "cpu/usage.h"
#include "support/environment.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <fstream>

namespace cuweft::cpu {
namespace {

// A count of bytes, such as 4096, 512M, 1.5G or 2GiB.
std::optional<uint64_t> parseSize(std::string_view text) {
  double size = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), size);
  if (error != std::errc()) return std::nullopt;
  std::string_view unit(end, text.end());
  if (!unit.empty())
    if (const size_t power = std::string_view("KMGT").find(std::toupper(unit[0])); power < 4) {
      size *= double(uint64_t{1024} << 10 * power);
      unit.remove_prefix(1);
    }
  const bool unitIsKnown = unit.empty() || unit == "B" || unit == "iB";
  if (!unitIsKnown || !(size >= 1 && size < 0x1p60)) return std::nullopt;
  return uint64_t(size);
}

} // namespace

int deviceCount() {
  static const int count = [] {
    const std::string_view text = environmentValue("CUWEFT_CPU_DEVICES").value_or("1");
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
    uint64_t limit = 0;
    return std::ifstream("/sys/fs/cgroup/memory.max") >> limit ? std::min(machine, limit) : machine;
  }();
  return bytes;
}

uint64_t deviceMemoryBytes() {
  static const uint64_t bytes = [] {
    const auto text = environmentValue("CUWEFT_MEMORY");
    if (!text) return hostMemoryBytes();
    if (const auto size = parseSize(*text)) return *size;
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
