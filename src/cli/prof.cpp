// `cuweft prof`, and under other names nvprof, nsys, ncu and nvvp: runs a program with the profiler
// loaded into it, and reports what that has found.
#include "abi/tracer.h"
#include "cli/prof_options.h"
#include "command/error.h"
#include "command/process.h"
#include "command/toolkit.h"
#include "compiler/build.h"
#include "compiler/program_cache.h"
#include "prof/data/journal.h"
#include "support/rank_files.h"
#include "support/settings.h"
#include "support/toolkit_layout.h"

#include <algorithm>
#include <csignal>
#include <fstream>

namespace cuweft::prof {
namespace {

using namespace compiler;

int runProfiled(const Request &request, const Path &journal) {
  Words command = request.program;
  std::optional<CachedProgram> built;
  if (command[0].ends_with(".cu")) {
    const auto dashes = std::ranges::find(command, "--");
    built.emplace(Words(command.begin(), dashes) + Words{"-lineinfo"});
    command.erase(command.begin(), dashes + (dashes != command.end()));
    command.insert(command.begin(), built->path());
  }

  const Path profiler = toolkitPath(toolkit::kProfiler);
  setenv(setting::kJournal.name, journal.c_str(), true);
  setenv(setting::kToolOptions.name, request.startsPaused ? kStartPaused : "", true);
  setenv(setting::kTracer.name, profiler.c_str(), true);
  if (request.counts) setenv(setting::kTool.name, profiler.c_str(), true);
  // Ctrl-C ends the program, and we report on it so far. Unlike SIG_IGN, this is not inherited.
  const auto previous = std::signal(SIGINT, [](int) {});
  const int status = runAttached(command);
  std::signal(SIGINT, previous);
  return status;
}

bool isPage(const Path &path) {
  std::string firstLine(sizeof "<!DOCTYPE html>" - 1, '\0');
  std::ifstream(path).read(firstLine.data(), firstLine.size());
  return firstLine == "<!DOCTYPE html>";
}

// A browser reads the page after we have ended, and goes by its name.
void openPage(const std::string &text, RankNumber rank = {}) {
  const Path folder = cacheRoot().value_or(".");
  const Path page = absolute(folder / reportName("profile.html", rank));
  create_directories(folder);
  writeFile(page, text);
  const std::string chosen(environmentValue("BROWSER").value_or("xdg-open"));
  for (const std::string &browser : Words{chosen, "wslview"})
    if (findProgram(browser) && runAttached({browser, page}) == 0) return;
  printMessage(fmt::format("no browser could be started: open {} in one", page.string()));
}

void report(const Request &request, const Profile &profile, RankNumber rank) {
  const auto write = [&](const std::string &name, const std::string &text) {
    writeFile(reportName(name, rank), text);
  };
  if (!request.log.empty())
    write(request.log, summaryOf(profile, request.summary));
  else if (request.printsSummary)
    fmt::print(stderr, "\n{}", summaryOf(profile, request.summary));
  if (!request.json.empty()) write(request.json, jsonOf(profile));
  if (!request.trace.empty()) write(request.trace, traceOf(profile));
  if (!request.html.empty()) {
    write(request.html, htmlOf(profile));
    printMessage(fmt::format("wrote {}, for a browser", reportName(request.html, rank)));
  }
  if (request.opensPage) openPage(htmlOf(profile), rank);
}

int profile(const Request &request) {
  if (!request.usage.empty()) return fmt::print("{}", request.usage), 0;
  if (request.opensPage && isPage(request.program[0]))
    return openPage(readFile(request.program[0])), 0;
  // A mistake in a name should not cost a whole run.
  for (const std::string &name : {request.json, request.html, request.trace, request.log})
    if (const Path output = reportName(name, {});
        !name.empty() && (!is_directory(absolute(output).parent_path()) || is_directory(output)))
      throw Error("cannot write '{}': it must be a file in a folder that exists", name);

  const ReportingRank reporting;
  ScratchFolder scratch;
  const Path journals = absolute(scratch.newFile("journal"));
  const int status = runProfiled(request, journals);
  for (const auto &[rank, journal] : filesByRank(journals)) {
    Profile profile = readJournal(journal);
    profile.command = labelOf(rank) + joinWords(request.program);
    report(request, profile, rank);
  }
  return status;
}

} // namespace
} // namespace cuweft::prof

int main(int argc, char **argv) {
  using namespace cuweft;
  return reportingErrors([&] {
    return prof::profile(
        prof::parseRequest(Path(argv[0]).filename().string(), {argv + 1, argv + argc}));
  });
}
