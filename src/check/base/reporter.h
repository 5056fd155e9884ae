// How the checker hands over what it finds. Any thread may call.
#pragma once

#include "check/base/finding.h"

#include <array>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>

namespace cuweft::check {

// Where host code was.
class HostStack {
public:
  static HostStack capture() { return capture(false); }
  // In a signal handler: the code that the signal interrupted.
  static HostStack captureInterrupted() { return capture(true); }

  Location at(std::string label) const;
  // The same for equal stacks.
  uint64_t identity() const;

private:
  static constexpr size_t kMostFrames = 24;

  static HostStack capture(bool skipsHandler);

  std::array<void *, kMostFrames> returns_{};
  int depth_ = 0;
  const Location *scriptLine_ = nullptr; // It stands for the whole stack.
};

class Reporter {
public:
  // Whether nothing of this kind has been found yet at these places, which may come in either
  // order, or only with a later precedence.
  bool isNew(Kind kind, uint64_t place, uint64_t otherPlace = 0, Precedence precedence = {});
  // The finding is on disk when this returns, so the program may crash.
  void report(Finding finding, Precedence precedence = {}) const;
  // Only the first of each is recorded.
  void report(Gap gap);

private:
  using Mistake = std::tuple<Kind, uint64_t, uint64_t>;

  std::atomic<unsigned> gaps_ = 0;
  std::mutex mutex_;
  std::map<Mistake, Precedence> found_;
};

// "1 byte", "2 bytes".
std::string counted(uint64_t count, std::string_view noun);

} // namespace cuweft::check
