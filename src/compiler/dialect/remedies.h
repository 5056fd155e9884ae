// The table of Clang's errors that an edit of the source mends.
#pragma once

#include <functional>
#include <span>

#include "compiler/diagnostics.h"
#include "compiler/dialect/source_text.h"

namespace cuweft::compiler {

// A place that a diagnostic points at. `source` is null if the file is not ours to mend.
struct Site {
  SourceText *source = nullptr;
  size_t offset = 0;
};

struct Fault {
  const Diagnostic &diagnostic;
  SourceText &source;
  size_t offset;
  // The places of the notes whose messages hold this text.
  std::function<std::vector<Site>(std::string_view)> noted;
};

// The one warning that has a remedy. It is asked for when a device function has no definition.
inline constexpr std::string_view kSplitFunctionWarning = "overloads are not supported by NVCC";

struct Remedy {
  std::string_view message;    // A part of the error's message.
  void (*mend)(const Fault &); // It edits nothing unless it finds what it expects.
};

std::span<const Remedy> allRemedies();

} // namespace cuweft::compiler
