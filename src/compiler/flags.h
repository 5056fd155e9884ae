// The table of nvcc's flags.
#pragma once

#include <span>

#include "compiler/options.h"

namespace cuweft::compiler {

// The command line as far as it has been read.
struct Request : Options {
  std::optional<Language> language;
  bool forwardUnknownToCompiler = false;
  bool forwardUnknownToLinker = false;
};

struct Flag {
  enum Takes : uint8_t {
    Nothing,
    Value,  // After a space or '=', or straight after a name of one letter.
    List,   // Values with commas between them. Each is applied.
    Truth,  // "true" or "false".
    Options // Files that hold more arguments.
  };
  using Apply = void (*)(Request &, const std::string &value);

  std::string_view longName, shortName;
  Takes takes;
  Apply apply;           // Null for a flag that we cannot honour.
  std::string_view help; // For such a flag, the reason. Empty for one that has no effect.
};

std::span<const Flag> allFlags();

} // namespace cuweft::compiler
