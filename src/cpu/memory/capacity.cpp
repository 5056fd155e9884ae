#include "cpu/memory/capacity.h"

#include "cpu/memory/address_space.h"
#include "cpu/memory/usage.h"
#include "platform/control_group.h"
#include "platform/machine.h"
#include "support/immortal.h"
#include "support/settings.h"
#include "support/size.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <mutex>
#include <unordered_map>

namespace cuweft::cpu {
namespace {

std::optional<uint64_t> statedDeviceBytes() {
  static const auto bytes = []() -> std::optional<uint64_t> {
    const auto text = setting::kMemory.value();
    if (!text) return std::nullopt;
    if (const uint64_t size = parseSize(*text).value_or(0)) return size;
    printMessage(
        fmt::format("ignoring CUWEFT_MEMORY={}: it must be a size, such as 512M or 2G", *text));
    return std::nullopt;
  }();
  return bytes;
}

int64_t availableBytes() {
  const uint64_t bytes = availableMemoryBytes().value_or(hostMemoryBytes());
  return int64_t(std::min(bytes, readControlGroupLimits().freeMemoryBytes));
}

// Linux grants memory that it does not have, and kills the process that then writes to it. So this
// keeps count of what has been promised and not yet written.
class Ledger {
public:
  struct Entry {
    uint64_t bytes;
    std::function<uint64_t()> residentBytes;
  };

  uint64_t freeBytes(int device) {
    measure();
    return knownFreeBytes(device);
  }

  void add(const Charge *charge, int device, uint64_t bytes) {
    constexpr auto kFresh = std::chrono::milliseconds(100);
    if (Clock::now() - measured_ > kFresh || bytes > knownFreeBytes(device)) measure();
    if (bytes > knownFreeBytes(device)) throw std::bad_alloc();
    entries[charge] = {bytes};
    count(device, int64_t(bytes));
  }

  void count(int device, int64_t bytes) {
    unpromised_ -= bytes;
    if (device == kHost) return;
    ofDevices_ += bytes;
    usageOf(device).bytes += bytes;
  }

  std::mutex mutex;
  std::unordered_map<const Charge *, Entry> entries;

private:
  using Clock = std::chrono::steady_clock;

  // Programs expect free memory to change only when they allocate or free. So the devices' budget
  // keeps a margin, and moves only when the rest of the machine has used that up or doubled it.
  void measure() {
    if (!followsMachine_) return;
    unpromised_ = availableBytes();
    for (const auto &[charge, entry] : entries)
      unpromised_ -= int64_t(
          entry.bytes - (entry.residentBytes ? std::min(entry.residentBytes(), entry.bytes) : 0));
    const int64_t ceiling = unpromised_ + ofDevices_;
    margin_ = std::clamp<int64_t>(ceiling / 8, 0, int64_t{4} << 30);
    if (ceiling < budget_ + margin_ / 4 || ceiling > budget_ + 2 * margin_)
      budget_ = ceiling - margin_;
    measured_ = Clock::now();
  }

  uint64_t knownFreeBytes(int device) const {
    if (device == kHost)
      return followsMachine_ ? std::max<int64_t>(unpromised_ - margin_ / 4, 0)
                             : std::max(hostMemoryBytes(), deviceMemoryBytes());
    const uint64_t used = usageOf(device).bytes;
    if (!followsMachine_) return deviceMemoryBytes() - used;
    const int64_t left = std::min(budget_ / deviceCount() - int64_t(used), budget_ - ofDevices_);
    return std::max<int64_t>(left, 0) / kGranuleBytes * kGranuleBytes;
  }

  const bool followsMachine_ = !statedDeviceBytes();
  int64_t unpromised_ = 0, ofDevices_ = 0, budget_ = 0, margin_ = 0;
  Clock::time_point measured_;
};

} // namespace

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

uint64_t deviceMemoryBytes() { return statedDeviceBytes().value_or(hostMemoryBytes()); }

uint64_t freeDeviceBytes(int device) {
  Ledger &ledger = immortal<Ledger>();
  const std::lock_guard lock(ledger.mutex);
  return ledger.freeBytes(device);
}

Charge::Charge(int device, uint64_t bytes) : device_(device), bytes_(bytes) {
  Ledger &ledger = immortal<Ledger>();
  const std::lock_guard lock(ledger.mutex);
  if (bytes) ledger.add(this, device, bytes);
}

Charge::~Charge() {
  Ledger &ledger = immortal<Ledger>();
  const std::lock_guard lock(ledger.mutex);
  if (ledger.entries.erase(this)) ledger.count(device_, -int64_t(bytes_));
}

void Charge::measureWith(std::function<uint64_t()> residentBytes) const {
  Ledger &ledger = immortal<Ledger>();
  const std::lock_guard lock(ledger.mutex);
  if (bytes_) ledger.entries.at(this).residentBytes = std::move(residentBytes);
}

} // namespace cuweft::cpu
