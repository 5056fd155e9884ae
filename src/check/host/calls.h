// Checks the calls of the runtime and the driver, as each thread makes them.
#pragma once

#include "check/host/timeline.h"

namespace cuweft::check {

class CallChecker {
public:
  explicit CallChecker(Timeline &timeline) : timeline_(timeline) {}

  // The runtime announces its calls. What the driver does between the two is on its behalf.
  static void enterRuntime();
  void leaveRuntime(std::string_view call) const;

  static void allocated(const RegionPtr &region);
  static void examining(Range addresses);
  // What the call has examined last, unless that has been taken already.
  static std::optional<Range> takeExamined();
  static void explain(std::string_view reason);
  // As driver::Tool::callFailed.
  void failed(std::string_view call, int error, std::string_view name) const;

private:
  Timeline &timeline_;
};

} // namespace cuweft::check
