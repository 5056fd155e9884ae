// What the CPU devices are called, by the driver and by the monitor alike.
#pragma once

#include <array>
#include <optional>
#include <string>

namespace cuweft::cpu {

std::string deviceName();

// Nominal, as a process cannot ask: two channels of DDR5-4800.
inline constexpr int kMemoryMegahertz = 2400, kMemoryBusBits = 128;

// The first bytes differ, so that CUDA_VISIBLE_DEVICES can name a device by a prefix.
std::array<char, 16> uuidOf(int device);
std::string uuidText(int device);

// A device's PCI bus is its number, and the other fields are 0.
struct BusId {
  unsigned long domain, bus, device;

  // Takes [domain:]bus:device[.function].
  static std::optional<BusId> parse(const char *text);
  bool names(int number) const { return !domain && bus == unsigned(number) && !device; }
};
std::string busIdText(int device, int domainDigits);

} // namespace cuweft::cpu
