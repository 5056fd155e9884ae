// The two ways in which a command ends early.
#pragma once

#include <functional>
#include <stdexcept>

#include <fmt/core.h>

namespace cuweft {

// The user asked for something that cannot be done. The message names the cause.
struct Error : std::runtime_error {
  template <class... Args>
  explicit Error(fmt::format_string<Args...> format, Args &&...args)
      : runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// A step failed, and its diagnostics have been reported.
struct StepFailed {
  int status = 1;
};

// Calls `work`, and turns what it throws into a message and an exit status.
int reportingErrors(const std::function<int()> &work);

} // namespace cuweft
