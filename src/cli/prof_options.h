// What a command line asks of the profiler, in our words or in those of one of NVIDIA's tools.
#pragma once

#include "command/words.h"
#include "prof/report/report.h"

namespace cuweft::prof {

struct Request {
  Words program; // A command, or what `cuweft run` takes.
  std::string json, html, trace, log;
  SummaryOptions summary;
  bool counts = true, startsPaused = false, printsSummary = true, opensPage = false;
  std::string usage; // If not empty, all that is wanted is to see this.
};

// `command` is the name by which we were run. Throws Error.
Request parseRequest(std::string_view command, Words arguments);

} // namespace cuweft::prof
