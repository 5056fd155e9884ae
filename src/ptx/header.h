// The two directives that start a module. Programs read them to choose a driver, so this needs no
// more of the parser than the lexer.
#pragma once

#include "ptx/lexer.h"

namespace cuweft::ptx {

struct Target {
  std::string name;          // "sm_90a"
  unsigned architecture = 0; // 90 for sm_90 and sm_90a.
  bool isForDebugging = false;
};

// Ten times the major version, plus the minor. Both throw Error.
unsigned parseVersion(Lexer &lexer);
Target parseTarget(Lexer &lexer);

} // namespace cuweft::ptx
