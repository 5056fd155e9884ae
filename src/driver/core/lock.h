// One lock guards all of the driver's state. A thread lets go of it only to wait, to run queued
// work, to parse PTX or to call the program, so nobody holds it for long.
#pragma once

namespace cuweft::driver {

void lockDriver();
void unlockDriver();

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

// For shares of memory, as unmapping a gigabyte takes tens of milliseconds.
template <class Shares> void releaseUnlocked(Shares &shares) {
  const Unlocked unlocked;
  shares = Shares();
}

} // namespace cuweft::driver
