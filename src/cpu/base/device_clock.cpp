#include "cpu/base/device_clock.h"

#include <atomic>
#include <mutex>
#include <optional>

namespace cuweft::cpu {
namespace {

class DeviceClock {
public:
  using Clock = std::chrono::steady_clock;

  Clock::time_point now() {
    const std::scoped_lock lock(mutex_);
    return stoppedAt_.value_or(Clock::now()) - lost_;
  }

  void addWaits(int count) {
    waits_ += count;
    startOrStop();
  }

  void addWork(int count) {
    work_ += count;
    if (waits_) startOrStop();
  }

private:
  void startOrStop() {
    const std::scoped_lock lock(mutex_);
    if (stoppedAt_) lost_ += Clock::now() - *stoppedAt_;
    stoppedAt_ = waits_ && !work_ ? std::optional(Clock::now()) : std::nullopt;
  }

  std::atomic<int> waits_ = 0, work_ = 0;
  std::mutex mutex_;
  std::optional<Clock::time_point> stoppedAt_;
  Clock::duration lost_{};
};

constinit DeviceClock deviceClock;

} // namespace

std::chrono::steady_clock::time_point deviceTime() { return deviceClock.now(); }

WaitForCode::WaitForCode() { deviceClock.addWaits(1); }
WaitForCode::~WaitForCode() { deviceClock.addWaits(-1); }

DeviceWork::DeviceWork() { deviceClock.addWork(1); }
DeviceWork::~DeviceWork() { deviceClock.addWork(-1); }

} // namespace cuweft::cpu
