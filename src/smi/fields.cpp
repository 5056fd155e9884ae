#include "smi/fields.h"

#include "cpu/base/identity.h"
#include "cpu/memory/capacity.h"
#include "support/alignment.h"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>

namespace cuweft::smi {
namespace {

Value number(Reading reading) { return reading ? Value(std::to_string(*reading)) : std::nullopt; }
Value watts(Reading reading) {
  return reading ? Value(fmt::format("{:.2f}", *reading / 1000.0)) : std::nullopt;
}
Value mebibytes(uint64_t bytes) { return std::to_string(bytes >> 20); }
// So that a little memory is not none, and used and free add up.
Value usedMebibytes(uint64_t bytes) { return mebibytes(roundUp(bytes, uint64_t{1} << 20)); }

Value timestamp() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  char text[32];
  std::strftime(text, sizeof text, "%Y/%m/%d %H:%M:%S", std::localtime(&now.tv_sec));
  return fmt::format("{}.{:03}", text, now.tv_nsec / 1'000'000);
}

#define IS(value) []([[maybe_unused]] const Subject &s) -> Value { return value; }
// clang-format off
constexpr Field kDeviceFields[] = {
  {"timestamp", "", "", "", "", IS(timestamp())},
  {"driver_version", "", "", "", "", IS(kDriverVersion)},
  {"count", "", "", "", "", IS(number(cpu::deviceCount()))},
  {"index", "", "", "", "", IS(number(s.device))},
  {"name", "gpu_name", "", "", "Product Name", IS(cpu::deviceName())},
  {"uuid", "gpu_uuid", "", "", "GPU UUID", IS(cpu::uuidText(s.device))},
  {"serial", "gpu_serial", "", "", "Serial Number"},
  {"vbios_version", "", "", "", "VBIOS Version"},
  {"compute_cap", "", "", "", "Compute Capability", IS(fmt::format("{}.{}", kComputeMajor, kComputeMinor))},
  {"compute_mode", "", "", "", "Compute Mode", IS("Default")},
  {"persistence_mode", "", "", "", "Persistence Mode"},
  {"display_mode", "", "", "", "Display Mode"},
  {"display_active", "", "", "", "Display Active"},
  {"pstate", "", "", "", "Performance State"},
  {"fan.speed", "", "%", "", "Fan Speed"},
  {"pci.bus_id", "gpu_bus_id", "", "PCI", "Bus Id", IS(cpu::busIdText(s.device, 8))},
  {"pci.domain", "", "", "PCI", "Domain", IS("0x0000")},
  {"pci.bus", "", "", "PCI", "Bus", IS(fmt::format("0x{:02X}", s.device))},
  {"pci.device", "", "", "PCI", "Device", IS("0x00")},
  {"pci.device_id"}, {"pci.sub_device_id"},
  {"pcie.link.gen.current"}, {"pcie.link.gen.max"}, {"pcie.link.width.current"}, {"pcie.link.width.max"},
  {"memory.total", "", "MiB", "FB Memory Usage", "Total", IS(mebibytes(memoryOf(s.device).total))},
  {"memory.reserved", "", "MiB", "FB Memory Usage", "Reserved", IS(mebibytes(0))},
  {"memory.used", "", "MiB", "FB Memory Usage", "Used", IS(usedMebibytes(memoryOf(s.device).used))},
  {"memory.free", "", "MiB", "FB Memory Usage", "Free", IS(mebibytes(memoryOf(s.device).free()))},
  {"utilization.gpu", "", "%", "Utilization", "GPU", IS(number(utilisationOf(s.device)))},
  {"utilization.memory", "", "%", "Utilization", "Memory"},
  {"utilization.encoder", "", "%"}, {"utilization.decoder", "", "%"},
  {"ecc.mode.current"}, {"ecc.mode.pending"}, {"mig.mode.current"}, {"mig.mode.pending"},
  {"temperature.gpu", "", "", "Temperature", "GPU Current Temp", IS(number(celsius()))},
  {"temperature.memory", "", "", "Temperature", "Memory Current Temp"},
  {"power.draw", "", "W", "GPU Power Readings", "Power Draw", IS(watts(milliwatts()))},
  {"power.limit", "", "W", "GPU Power Readings", "Current Power Limit", IS(watts(milliwattLimit()))},
  {"enforced.power.limit", "", "W", "", "", IS(watts(milliwattLimit()))},
  {"power.default_limit", "", "W"}, {"power.min_limit", "", "W"}, {"power.max_limit", "", "W"},
  {"clocks.current.graphics", "clocks.gr", "MHz", "Clocks", "Graphics", IS(number(megahertz()))},
  {"clocks.current.sm", "clocks.sm", "MHz", "Clocks", "SM", IS(number(megahertz()))},
  {"clocks.current.memory", "clocks.mem", "MHz", "Clocks", "Memory", IS(number(Reading(cpu::kMemoryMegahertz)))},
  {"clocks.current.video", "clocks.video", "MHz"},
  {"clocks.max.graphics", "clocks.max.gr", "MHz", "Max Clocks", "Graphics", IS(number(highestMegahertz()))},
  {"clocks.max.sm", "", "MHz", "Max Clocks", "SM", IS(number(highestMegahertz()))},
  {"clocks.max.memory", "clocks.max.mem", "MHz", "Max Clocks", "Memory", IS(number(Reading(cpu::kMemoryMegahertz)))},
};

constexpr Field kProcessFields[] = {
  {"timestamp", "", "", "", "", IS(timestamp())},
  {"gpu_name", "", "", "", "", IS(cpu::deviceName())},
  {"gpu_uuid", "", "", "", "", IS(cpu::uuidText(s.device))},
  {"gpu_bus_id", "", "", "", "", IS(cpu::busIdText(s.device, 8))},
  {"gpu_serial"},
  {"pid", "", "", "Processes", "Process ID", IS(number(s.process.id))},
  {"process_name", "name", "", "Processes", "Name", IS(processName(s.process.id))},
  {"used_gpu_memory", "used_memory", "MiB", "Processes", "Used GPU Memory", IS(usedMebibytes(s.process.bytes))},
};
// clang-format on
#undef IS

} // namespace

Value Field::valueFor(const Subject &subject, bool withUnit) const {
  const Value value = read ? read(subject) : std::nullopt;
  return value && withUnit && !unit.empty() ? fmt::format("{} {}", *value, unit) : value;
}

std::span<const Field> deviceFields() { return kDeviceFields; }
std::span<const Field> processFields() { return kProcessFields; }

const Field *findField(std::span<const Field> fields, std::string_view name) {
  const auto found = std::ranges::find_if(
      fields, [&](const Field &field) { return field.name == name || field.alias == name; });
  return name.empty() || found == fields.end() ? nullptr : &*found;
}

} // namespace cuweft::smi
