// CUWEFT_TIMEOUT: ends a kernel that runs for too long, as a display's watchdog does on a GPU.
#pragma once

#include <chrono>
#include <csignal>
#include <ctime>
#include <optional>

namespace cuweft::cpu {

std::optional<std::chrono::duration<double>> kernelTimeLimit();

// While it exists, this thread's kernel ends in Fault::Timeout once the time has come.
class Deadline {
public:
  // `code` is any address in the kernel's shared object.
  Deadline(std::chrono::steady_clock::time_point time, void *code);
  Deadline(const Deadline &) = delete;
  ~Deadline();

private:
  timer_t timer_{};
  bool hasTimer_ = false;
  sigset_t blockedBefore_{};
};

} // namespace cuweft::cpu
