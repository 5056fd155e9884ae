// Builds a program once, and again only when something that went into it has changed.
#pragma once

#include <optional>

#include "command/files.h"
#include "command/words.h"

namespace cuweft::compiler {

class CachedProgram {
public:
  // The program that these nvcc arguments build. Throws Error or StepFailed.
  explicit CachedProgram(const Words &arguments);

  // It lasts at least as long as this object.
  const Path &path() const { return path_; }

  // False where the user has no usable cache, so the program goes when this object does.
  bool isKept() const { return !temporary_; }

private:
  Path path_;
  std::optional<ScratchFolder> temporary_;
};

} // namespace cuweft::compiler
