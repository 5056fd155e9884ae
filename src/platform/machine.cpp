#include "platform/machine.h"

#include <algorithm>
#include <bit>
#include <filesystem>
#include <fstream>
#include <sys/auxv.h>
#include <thread>
#include <unistd.h>

namespace cuweft {
namespace {

using std::filesystem::path;
using namespace std::chrono_literals;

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

// From the first line of the form "name: value".
std::optional<std::string> fieldIn(const path &file, std::string_view name) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);)
    if (const size_t colon = line.find(": "); line.starts_with(name) && colon < line.size())
      return line.substr(colon + 2, line.find_last_not_of(' ') - colon - 1);
  return std::nullopt;
}

} // namespace

std::string processorCapabilities() {
  return std::to_string(getauxval(AT_HWCAP)) + ' ' + std::to_string(getauxval(AT_HWCAP2));
}

// These bytes are on the first stack, which lies at the end of the address space.
int widthOfAddresses() { return int(std::bit_width(getauxval(AT_RANDOM))); }

std::optional<std::string> processorName() { return fieldIn("/proc/cpuinfo", "model name"); }

std::optional<uint64_t> lastCacheBytes() {
  const long bytes = std::max(sysconf(_SC_LEVEL3_CACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE));
  return bytes > 0 ? std::optional<uint64_t>(bytes) : std::nullopt;
}

std::optional<uint64_t> availableMemoryBytes() {
  const auto kilobytes = fieldIn("/proc/meminfo", "MemAvailable");
  return kilobytes ? std::optional<uint64_t>(std::stoull(*kilobytes) << 10) : std::nullopt;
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
  std::this_thread::sleep_for(50ms);
  const auto after = firstValueIn<uint64_t>(microjoules);
  if (!after || *after < *before) return std::nullopt; // The counter has wrapped.
  return 1000 * (*after - *before) / ((std::chrono::steady_clock::now() - start) / 1us);
}

Reading milliwattLimit() {
  return thousandsIn(path(kPackagePower) / "constraint_0_power_limit_uw");
}

Reading megahertz() {
  if (const Reading scaled = thousandsIn(path(kFrequencies) / "scaling_cur_freq")) return scaled;
  const auto text = fieldIn("/proc/cpuinfo", "cpu MHz");
  return text ? Reading(std::strtoul(text->c_str(), nullptr, 10)) : std::nullopt;
}

Reading highestMegahertz() { return thousandsIn(path(kFrequencies) / "cpuinfo_max_freq"); }

} // namespace cuweft
