// Runs a program with the profiler loaded into it, and reports what that has found.
#pragma once

#include "cli/command_line.h"
#include "prof/report/report.h"

namespace cuweft::cli {

struct ProfileOptions {
  std::string json, html, trace, log;
  prof::SummaryOptions summary;
  // Takes the place of the summary.
  std::function<std::string(const prof::Profile &)> table;
  FILE *stream = stderr; // For either, unless there is a log.
  bool counts = true, startsPaused = false, printsSummary = true, opensPage = false;
};

// Returns the program's exit status.
int profile(Target &target, const ProfileOptions &options);

} // namespace cuweft::cli
