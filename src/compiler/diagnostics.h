// Clang's messages, taken apart so that each can be shown only once.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cuweft::compiler {

struct Location {
  std::string file; // Empty for a message about the command line.
  unsigned line = 0, column = 0;
};

struct Diagnostic {
  Location location;
  std::string message;
  std::string text; // All of it as Clang printed it, with excerpts and colours.
};

// Leaves out the closing count of errors. Text that is no diagnostic becomes one with no message.
std::vector<Diagnostic> parseDiagnostics(std::string_view output);

// Each side of a CUDA source is read in full, so most diagnostics come twice.
std::string formatDistinct(const std::vector<Diagnostic> &diagnostics);

} // namespace cuweft::compiler
