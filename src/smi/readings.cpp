#include "smi/readings.h"

#include "cpu/memory/usage.h"
#include "platform/process.h"

#include <algorithm>
#include <thread>

namespace cuweft::smi {
namespace {

using namespace std::chrono_literals;

constexpr auto kMeasuringTime = 50ms;

} // namespace

std::vector<Process> processesOn(int device) {
  std::vector<Process> processes;
  for (const auto &usage : cpu::watchProcesses())
    if (usage->devices[device].isInUse)
      processes.push_back({usage->processId, usage->devices[device].bytes});
  return processes;
}

std::optional<std::string> processName(unsigned id) {
  const std::vector<std::string> command = commandOf(pid_t(id));
  return command.empty() ? std::nullopt : std::optional(command.front());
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

} // namespace cuweft::smi
