// CUWEFT_TIMEOUT: ends a kernel that runs for too long, as a display's watchdog does on a GPU.
#pragma once

#include <atomic>
#include <chrono>
#include <csignal>
#include <ctime>
#include <optional>

namespace cuweft::cpu {

std::optional<std::chrono::duration<double>> kernelTimeLimit();

// For the kernel that this thread runs.
class Deadline {
public:
  using Clock = std::chrono::steady_clock;
  enum class Code { Kernel, Continuation };

  explicit Deadline(Clock::duration limit) : limit_(limit) {}
  Deadline(const Deadline &) = delete;
  ~Deadline();

  // Only the first call counts.
  void start(Clock::time_point time);
  bool hasPassed() const { return end_ && Clock::now() >= *end_; }
  // Starts it too. Once the time has come, a thread that is in the shared object with that address
  // ends in Fault::Timeout.
  void watch(Code kind, void *address);

private:
  struct Segment {
    std::atomic<uintptr_t> start = 0, end = 0;

    bool holds(uintptr_t address) const { return start <= address && address < end; }
  };

  static void interrupt(int, siginfo_t *info, void *context);
  void startTimer();

  const Clock::duration limit_;
  std::optional<Clock::time_point> end_;
  Segment watched_[2];
  std::optional<sigset_t> blockedBefore_;
  std::optional<timer_t> timer_;
};

} // namespace cuweft::cpu
