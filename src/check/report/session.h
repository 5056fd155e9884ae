// Runs a program under the checker, and gathers what it finds.
#pragma once

#include "check/finding.h"
#include "compiler/words.h"

namespace cuweft::check {

struct Session {
  int status = 0; // The program's, as a shell gives it.
  bool usedCuda = false;
  // With their lines, one for each mistake, in the order of the source.
  std::vector<Finding> findings;
};

// Throws compiler::Error if the program cannot be run.
Session runChecked(const compiler::Words &command);

} // namespace cuweft::check
