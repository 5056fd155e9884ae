// LLVM cannot be interrupted, so a compile that is no longer wanted ends the process.
#pragma once

#include <chrono>
#include <optional>

namespace cuweft::jit {

// While it exists, the process ends as soon as the program closes the socket. With a budget of CPU
// time, it also ends once that is spent or it has taken too much memory, and replies so first.
class Watchdog {
public:
  Watchdog(int socket, std::optional<std::chrono::milliseconds> budget);
  Watchdog(const Watchdog &) = delete;
  ~Watchdog();
};

long peakMegabytes();

} // namespace cuweft::jit
