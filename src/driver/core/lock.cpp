#include "driver/core/lock.h"

namespace cuweft::driver {
namespace {

constinit std::mutex mutex;

// The holder is likely to be done in less time than it takes to sleep and wake.
constexpr int kTriesBeforeSleeping = 32;
constexpr int kPausesBetweenTries = 8;

} // namespace

void lockDriver() {
  for (int tries = 0; tries < kTriesBeforeSleeping; ++tries) {
    if (mutex.try_lock()) return;
    for (int pauses = 0; pauses < kPausesBetweenTries; ++pauses) relaxProcessor();
  }
  mutex.lock();
}

void unlockDriver() { mutex.unlock(); }

std::mutex &driverMutex() { return mutex; }

} // namespace cuweft::driver
