#include "smi/readings.h"

#include "cpu/memory/usage.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <thread>

namespace cuweft::smi {
namespace {

using std::filesystem::path;
using namespace std::chrono_literals;

constexpr auto kMeasuringTime = 50ms;
constexpr char kPackagePower[] = "/sys/class/powercap/intel-rapl:0";
constexpr char kFrequencies[] = "/sys/devices/system/cpu/cpu0/cpufreq";

template <class T> std::optional<T> firstValueIn(const path &file) {
  T value{};
  return std::ifstream(file) >> value ? std::optional(value) : std::nullopt;
}

Reading thousandsIn(const path &file) {
  const auto value = firstValueIn<int64_t>(file);
  return value && *value > 0 ? Reading(*value / 1000) : std::nullopt;
}

} // namespace

std::vector<Process> processesOn(int device) {
  std::vector<Process> processes;
  for (const auto &usage : cpu::watchProcesses())
    if (usage->devices[device].isInUse)
      processes.push_back({usage->processId, usage->devices[device].bytes});
  return processes;
}

std::optional<std::string> processName(unsigned id) {
  std::ifstream commandLine(path("/proc") / std::to_string(id) / "cmdline");
  std::string name;
  return std::getline(commandLine, name, '\0') ? std::optional(name) : std::nullopt;
}

Memory memoryOf(int device) {
  uint64_t used = 0;
  for (const Process &process : processesOn(device)) used += process.bytes;
  // Each process may take the whole size.
  return {cpu::deviceMemoryBytes(), std::min(used, cpu::deviceMemoryBytes())};
}

// Sampling here spares every launch two readings of the clock.
unsigned utilisationOf(int device) {
  constexpr unsigned kSamples = 100;
  auto processes = cpu::watchProcesses();
  std::erase_if(processes, [&](auto &usage) { return !usage->devices[device].isInUse; });
  if (processes.empty()) return 0;
  unsigned busy = 0;
  const auto start = std::chrono::steady_clock::now();
  for (unsigned sample = 0; sample < kSamples; ++sample) {
    std::this_thread::sleep_until(start +
                                  std::chrono::microseconds(kMeasuringTime) * sample / kSamples);
    busy += std::ranges::any_of(
        processes, [&](auto &usage) { return usage->devices[device].runningKernels > 0; });
  }
  return 100 * busy / kSamples;
}

Reading celsius() {
  std::error_code ignored;
  for (const path &chip : std::filesystem::directory_iterator("/sys/class/hwmon", ignored))
    for (const char *processorChip : {"coretemp", "k10temp", "zenpower", "cpu_thermal"})
      if (firstValueIn<std::string>(chip / "name") == processorChip)
        return thousandsIn(chip / "temp1_input");
  return std::nullopt;
}

Reading milliwatts() {
  const path microjoules = path(kPackagePower) / "energy_uj";
  const auto start = std::chrono::steady_clock::now();
  const auto before = firstValueIn<uint64_t>(microjoules);
  if (!before) return std::nullopt;
  std::this_thread::sleep_for(kMeasuringTime);
  const auto after = firstValueIn<uint64_t>(microjoules);
  if (!after || *after < *before) return std::nullopt; // The counter has wrapped.
  return 1000 * (*after - *before) / ((std::chrono::steady_clock::now() - start) / 1us);
}

Reading milliwattLimit() {
  return thousandsIn(path(kPackagePower) / "constraint_0_power_limit_uw");
}

Reading megahertz() {
  if (const Reading scaled = thousandsIn(path(kFrequencies) / "scaling_cur_freq")) return scaled;
  std::ifstream processors("/proc/cpuinfo");
  for (std::string line; std::getline(processors, line);)
    if (line.starts_with("cpu MHz")) return std::strtoul(&line[line.find(':') + 1], nullptr, 10);
  return std::nullopt;
}

Reading highestMegahertz() { return thousandsIn(path(kFrequencies) / "cpuinfo_max_freq"); }

} // namespace cuweft::smi
