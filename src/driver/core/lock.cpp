#include "driver/core/lock.h"
#include "driver/core/driver.h"

namespace cuweft::driver {
namespace {

// The holder is likely to be done in less time than it takes to sleep and wake.
constexpr int kTriesBeforeSleeping = 32;
constexpr int kPausesBetweenTries = 8;

} // namespace

void lockDriver() {
  std::mutex &mutex = theDriver().mutex;
  for (int tries = 0; tries < kTriesBeforeSleeping; ++tries) {
    if (mutex.try_lock()) return;
    for (int pauses = 0; pauses < kPausesBetweenTries; ++pauses) relaxProcessor();
  }
  mutex.lock();
}

void unlockDriver() { theDriver().mutex.unlock(); }

} // namespace cuweft::driver
