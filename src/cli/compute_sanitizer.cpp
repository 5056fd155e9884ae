// The checker under the name, options and summary lines of NVIDIA's, for the scripts that call
// that.
#include "check/report/formats.h"
#include "check/report/session.h"
#include "check/report/suppressions.h"
#include "cli/commands.h"
#include "command/error.h"
#include "command/files.h"
#include "support/launch_filter.h"

#include <fmt/ranges.h>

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
  LaunchFilter launches;
};

// CTest counts the lines that begin as NVIDIA's reports do. These are in the order of check::Kind.
constexpr std::string_view kHeadings[] = {"Invalid access out of bounds",
                                          "Invalid access to freed memory",
                                          "Invalid free",
                                          "Leaked memory",
                                          "Invalid misaligned access",
                                          "Invalid pointer",
                                          "Uninitialized memory read",
                                          "Race reported",
                                          "Barrier error detected",
                                          "Barrier error in a warp",
                                          "Deadlock detected",
                                          "Program hit an error"};
static_assert(std::size(kHeadings) == std::size(check::kKindNames));

// Of filters such as "kns=scan,regex=^_Z3add", any of which a mangled name may match.
std::string patternOf(const Words &filters) {
  Words patterns;
  for (const std::string &filter : filters) {
    const size_t equals = filter.find('=');
    const std::string key = filter.substr(0, equals), value = filter.substr(equals + 1);
    if (key == "regex")
      patterns.push_back(value);
    else if (key == "kernel_name" || key == "kne")
      patterns.push_back('^' + literalPattern(value) + '$');
    else if (key == "kernel_substring" || key == "kns")
      patterns.push_back(literalPattern(value));
    else
      throw Error(
          "'{}' is no filter: it begins with kernel_name=, kne=, kernel_substring=, kns= or regex=",
          filter);
  }
  return fmt::format("{}", fmt::join(patterns, "|"));
}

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
  const auto addFilter = [&](const char *names, std::string &pattern, const char *help) {
    app.add_option_function<Words>(
           names, [&](const Words &filters) { pattern = patternOf(filters); }, help)
        ->delimiter(',')
        ->allow_extra_args(false)
        ->take_all();
  };
  addFilter("--kernel-name,--kernel-regex", options.launches.included,
            "Only the kernels whose mangled names match kne=NAME, kns=PART or regex=PATTERN");
  addFilter("--kernel-name-exclude,--kernel-regex-exclude", options.launches.excluded,
            "All but those");
  app.add_option("-s,--launch-skip", options.launches.skipped,
                 "Leave out so many of their first launches");
  app.add_option("-c,--launch-count", options.launches.count,
                 "Then take only so many, or with 0 all");
  for (const char *name : kNeedlessOptions) app.add_option(name, "Accepted, with no effect");
}

bool isWanted(const SanitizerOptions &options, const Finding &finding) {
  if (finding.isNote || check::isSuppressedByDefault(finding) ||
      (finding.kind == ApiError && options.apiErrors == "no"))
    return false;
  if (finding.kind == Leak) return options.tool == "memcheck" && options.leakCheck == "full";
  return std::ranges::count(kTools.at(options.tool), finding.kind) > 0;
}

struct Totals {
  uint64_t findings = 0, errors = 0, unprinted = 0, leaks = 0, leakedBytes = 0;
};

std::string reportOn(const SanitizerOptions &options, const Finding &finding, Totals &totals) {
  const uint64_t weight = std::max<uint64_t>(finding.count, 1);
  totals.errors += weight;
  totals.leaks += finding.count;
  totals.leakedBytes += finding.bytes;
  if (++totals.findings > options.printLimit && options.printLimit) {
    totals.unprinted += weight;
    return "";
  }
  std::string text = fmt::format("{}\n", kHeadings[size_t(finding.kind)]);
  std::istringstream lines(check::toText(finding, false));
  for (std::string line; std::getline(lines, line);) text += "    " + line + '\n';
  return text + '\n';
}

std::string summaryOf(const SanitizerOptions &options, const Totals &totals) {
  const auto [findings, errors, unprinted, leaks, leakedBytes] = totals;
  std::string text;
  const auto plural = [](uint64_t count) { return count == 1 ? "" : "s"; };
  if (options.tool == "racecheck")
    return fmt::format("RACECHECK SUMMARY: {0} hazard{1} displayed ({2} error{3}, 0 warnings)\n",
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
  options.launches.publish();
  std::string log = options.log, logged;
  if (!log.empty()) log = reportName(log, ownRankNumber());
  const auto print = [&](const std::string &text) {
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
      line = fmt::format("{} {}\n", options.prefix, line);
      if (log.empty()) std::fputs(line.c_str(), stdout);
      logged += line;
    }
    log.empty() ? void(std::fflush(stdout)) : writeFile(log, logged);
  };

  print("COMPUTE-SANITIZER\n");
  const ReportingRank reporting;
  Totals totals;
  const check::Session session =
      check::runChecked([&] { return target.build({"-lineinfo"}); },
                        [&](RankNumber, const std::vector<Finding> &findings) {
                          for (const Finding &finding : findings)
                            if (isWanted(options, finding))
                              print(reportOn(options, finding, totals));
                        });
  if (!session.usedCuda && options.requiresCuda) {
    constexpr int kNeverCalledCuda = 255;
    print("Error: the program ended without calling CUDA\n");
    return kNeverCalledCuda;
  }
  for (const auto &[rank, results] : session.byRank)
    for (const check::Gap gap : results.gaps)
      print(fmt::format("    note: {}{}\n", labelOf(rank), check::kGapTexts[size_t(gap)]));
  print(summaryOf(options, totals));
  if (options.errorStatus && totals.findings) {
    if (!session.status) reporting.awaitOthers();
    return options.errorStatus;
  }
  constexpr int kShellsSignalBase = 128;
  const int signal = session.status - kShellsSignalBase;
  return signal == SIGSEGV || signal == SIGABRT || signal == SIGBUS ? signal : session.status;
}

} // namespace cuweft::cli
