// Which launches a tool is to report on, as the options of NVIDIA's tools choose them.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>

namespace cuweft {

struct LaunchFilter {
  // POSIX extended expressions, which are searched for in a kernel's name. Either may be empty.
  std::string included, excluded;
  // Among the launches that those leave. A count of 0 sets no limit.
  uint64_t skipped = 0, count = 0;

  // For the programs that this one starts. Throws std::runtime_error for a bad expression.
  void publish() const;
  static LaunchFilter inherited();
};

// An expression that matches just this text.
std::string literalPattern(std::string_view text);

class LaunchSelector {
public:
  // To be called once for each launch, in their order.
  bool selects(const std::string &kernel);

private:
  const LaunchFilter filter_ = LaunchFilter::inherited();
  std::atomic<uint64_t> matches_ = 0;
};

} // namespace cuweft
