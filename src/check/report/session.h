// Runs a program under the checker, and gathers what it finds.
#pragma once

#include "check/base/finding.h"
#include "command/words.h"
#include "support/rank_files.h"

#include <functional>
#include <set>

namespace cuweft::check {

struct Results {
  // With their lines, one for each mistake, in the order of the source.
  std::vector<Finding> findings;
  std::set<Gap> gaps;
};

struct Session {
  int status = 0; // The program's, as a shell gives it.
  bool usedCuda = false;
  std::map<RankNumber, Results> byRank; // There is at least one.
};

// Is given each finding once. While the program runs, that is on another thread, and a second or
// two after it was made: by then all cores have come to the mistake, and the first is known.
using Listener = std::function<void(RankNumber, const std::vector<Finding> &)>;

// Throws Error if the program cannot be run.
Session runChecked(const std::function<Words()> &build, const Listener &listener);

} // namespace cuweft::check
