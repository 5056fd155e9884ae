// One lock guards all of the driver's state. A thread lets go of it only to wait, to run queued
// work, to parse PTX or to call the program, so nobody holds it for long.
#pragma once

#include <mutex>

namespace cuweft::driver {

void lockDriver();
void unlockDriver();
// For condition variables.
std::mutex &driverMutex();

// Tells the processor that this thread is polling.
inline void relaxProcessor() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

struct Locked {
  Locked() { lockDriver(); }
  Locked(const Locked &) = delete;
  ~Locked() { unlockDriver(); }
};

// While one lives, other threads may destroy any object of which this one holds no share.
struct Unlocked {
  Unlocked() { unlockDriver(); }
  Unlocked(const Unlocked &) = delete;
  ~Unlocked() { lockDriver(); }
};

} // namespace cuweft::driver
