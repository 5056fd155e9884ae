// The checker under the name, options and summary lines of NVIDIA's, for the scripts that call
// that.
#include "check/report/formats.h"
#include "check/report/session.h"
#include "cli/commands.h"
#include "command/error.h"
#include "command/files.h"
#include "support/environment.h"

#include <algorithm>
#include <csignal>
#include <map>
#include <sstream>
#include <unistd.h>

namespace cuweft::cli {
namespace {

using check::Finding;
using enum check::Kind;

const std::map<std::string, std::vector<check::Kind>> kTools = {
    {"memcheck",
     {OutOfBounds, UseAfterFree, InvalidFree, Misaligned, InvalidPointer, ApiError, Deadlock}},
    {"racecheck", {Race}},
    {"initcheck", {Uninitialized}},
    {"synccheck", {Barrier, WarpSync, Deadlock}},
};

// These tune what we always do, or how NVIDIA's tool works inside. Each takes a value.
constexpr const char *kNeedlessOptions[] = {"--target-processes",
                                            "--racecheck-report",
                                            "--racecheck-detect-level",
                                            "--show-backtrace",
                                            "--check-device-heap",
                                            "--check-api-memory-access",
                                            "--track-stream-ordered-races",
                                            "--padding",
                                            "--launch-timeout",
                                            "--demangle",
                                            "--print-level",
                                            "--destroy-on-device-error",
                                            "--num-callers-host",
                                            "--num-callers-device",
                                            "--language"};

struct SanitizerOptions {
  std::string tool = "memcheck", leakCheck = "no", log, prefix = "=========";
  std::string apiErrors = "explicit";
  unsigned errorStatus = 0, printLimit = 100;
  bool requiresCuda = true;
};

void addOptions(CLI::App &app, SanitizerOptions &options) {
  app.option_defaults()->always_capture_default();
  app.add_option("--tool", options.tool, "The checks to report")->check(CLI::IsMember(kTools));
  app.add_option("--leak-check", options.leakCheck, "Whether memcheck reports leaks")
      ->check(CLI::IsMember({"full", "no"}));
  app.add_option("--error-exitcode", options.errorStatus, "The exit status after a finding");
  app.add_option("--log-file", options.log, "In place of stdout; %p stands for a process id");
  app.add_option("--print-limit", options.printLimit, "The most findings to print, or 0 for all");
  app.add_option("--prefix", options.prefix, "What each line starts with");
  app.add_option("--report-api-errors", options.apiErrors, "Whether failed calls are findings")
      ->check(CLI::IsMember({"explicit", "all", "no"}));
  app.add_option("--require-cuda-init", options.requiresCuda,
                 "Fail if the program never calls CUDA");
  for (const char *name : kNeedlessOptions) app.add_option(name, "Accepted, with no effect");
}

bool isWanted(const SanitizerOptions &options, const Finding &finding) {
  if (finding.isNote || (finding.kind == ApiError && options.apiErrors == "no")) return false;
  if (finding.kind == Leak) return options.tool == "memcheck" && options.leakCheck == "full";
  return std::ranges::count(kTools.at(options.tool), finding.kind) > 0;
}

std::string reportOn(const SanitizerOptions &options, const std::vector<Finding> &findings) {
  const size_t limit = options.printLimit;
  std::string text;
  uint64_t printed = 0, errors = 0, unprinted = 0, leaks = 0, leakedBytes = 0;
  for (const Finding &finding : findings) {
    const uint64_t weight = std::max<uint64_t>(finding.count, 1);
    errors += weight;
    leaks += finding.count;
    leakedBytes += finding.bytes;
    if (limit && printed++ >= limit)
      unprinted += weight;
    else
      text += check::toText(finding, false) + "\n";
  }
  const auto plural = [](uint64_t count) { return count == 1 ? "" : "s"; };
  if (options.tool == "racecheck")
    return text +
           fmt::format("RACECHECK SUMMARY: {0} hazard{1} displayed ({2} error{3}, 0 warnings)\n",
                       errors - unprinted, plural(errors - unprinted), errors, plural(errors));
  if (isWanted(options, {Leak}))
    text += fmt::format("LEAK SUMMARY: {} bytes leaked in {} allocations\n", leakedBytes, leaks);
  text += fmt::format("ERROR SUMMARY: {} error{}\n", errors, plural(errors));
  if (unprinted)
    text += fmt::format(
        "ERROR SUMMARY: {} errors were not printed; --print-limit sets how many are\n", unprinted);
  return text;
}

} // namespace

int computeSanitizer(CLI::App &app, const Words &arguments) {
  SanitizerOptions options;
  addOptions(app, options);
  Target target(app, arguments, Target::Options::OnlyInFront);
  std::string log = options.log, logged;
  if (!log.empty()) log = reportName(log, ownRankNumber());
  const auto print = [&](const std::string &text) {
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
      line = fmt::format("{} {}\n", options.prefix, line);
      if (log.empty()) std::fputs(line.c_str(), stdout);
      logged += line;
    }
    if (!log.empty()) writeFile(log, logged);
  };

  print("COMPUTE-SANITIZER\n");
  const ReportingRank reporting;
  const check::Session session = check::runChecked(target.build({"-lineinfo"}));
  if (!session.usedCuda && options.requiresCuda) {
    constexpr int kNeverCalledCuda = 255;
    print("Error: the program ended without calling CUDA\n");
    return kNeverCalledCuda;
  }
  std::vector<Finding> findings;
  for (const auto &[rank, found] : session.findingsByRank)
    std::ranges::copy_if(found, std::back_inserter(findings),
                         [&](const Finding &finding) { return isWanted(options, finding); });
  print(reportOn(options, findings));
  if (options.errorStatus && !findings.empty()) {
    if (!session.status) reporting.awaitOthers();
    return options.errorStatus;
  }
  constexpr int kShellsSignalBase = 128;
  const int signal = session.status - kShellsSignalBase;
  return signal == SIGSEGV || signal == SIGABRT || signal == SIGBUS ? signal : session.status;
}

} // namespace cuweft::cli
