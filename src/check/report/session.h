// Runs a program under the checker, and gathers what it finds.
#pragma once

#include "check/base/finding.h"
#include "command/words.h"
#include "support/rank_files.h"

namespace cuweft::check {

struct Session {
  int status = 0; // The program's, as a shell gives it.
  bool usedCuda = false;
  // With their lines, one for each mistake, in the order of the source. There is at least one list.
  std::map<RankNumber, std::vector<Finding>> findingsByRank;
};

// Throws Error if the program cannot be run.
Session runChecked(const Words &command);

} // namespace cuweft::check
