#include "cli/prof.h"

#include "command/error.h"
#include "command/process.h"
#include "command/toolkit.h"
#include "prof/data/journal.h"
#include "support/rank_files.h"
#include "support/settings.h"
#include "support/toolkit_layout.h"

#include <algorithm>
#include <fstream>

namespace cuweft::cli {
namespace {

using namespace prof;

int runProfiled(const Words &command, const ProfileOptions &options, const Path &journal) {
  const Path profiler = toolkitPath(toolkit::kProfiler);
  setenv(setting::kJournal.name, journal.c_str(), true);
  setenv(setting::kToolOptions.name, options.startsPaused ? kStartPaused : "", true);
  setenv(setting::kTracer.name, profiler.c_str(), true);
  if (options.counts) setenv(setting::kTool.name, profiler.c_str(), true);
  return runAttached(command);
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

void report(const ProfileOptions &options, const Profile &profile, RankNumber rank) {
  const auto write = [&](const std::string &name, const std::string &text) {
    writeFile(reportName(name, rank), text);
  };
  const auto summary = [&] {
    return options.table ? options.table(profile) : summaryOf(profile, options.summary);
  };
  if (!options.log.empty())
    write(options.log, summary());
  else if (options.printsSummary)
    fmt::print(options.stream, "{}{}", options.table ? "" : "\n", summary());
  if (!options.json.empty()) write(options.json, jsonOf(profile));
  if (!options.trace.empty()) write(options.trace, traceOf(profile));
  if (!options.html.empty()) {
    write(options.html, htmlOf(profile));
    printMessage(fmt::format("wrote {}, for a browser", reportName(options.html, rank)));
  }
  if (options.opensPage) openPage(htmlOf(profile), rank);
}

} // namespace

int profile(Target &target, const ProfileOptions &options) {
  if (options.opensPage && isPage(target.words()[0]))
    return openPage(readFile(target.words()[0])), 0;
  // A mistake in a name should not cost a whole run.
  for (const std::string &name : {options.json, options.html, options.trace, options.log})
    if (const Path output = reportName(name, {});
        !name.empty() && (!is_directory(absolute(output).parent_path()) || is_directory(output)))
      throw Error("cannot write '{}': it must be a file in a folder that exists", name);

  const ReportingRank reporting;
  ScratchFolder scratch;
  const Path journals = absolute(scratch.newFile("journal"));
  const int status = runProfiled(target.build({"-lineinfo"}), options, journals);
  for (const auto &[rank, journal] : filesByRank(journals)) {
    Profile profile = readJournal(journal, bool(options.table));
    profile.command = labelOf(rank) + joinWords(target.words());
    report(options, profile, rank);
  }
  return status;
}

} // namespace cuweft::cli
