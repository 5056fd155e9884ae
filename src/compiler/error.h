// The two ways in which a build ends early.
#pragma once

#include <stdexcept>

#include <fmt/core.h>

namespace cuweft::compiler {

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

} // namespace cuweft::compiler
