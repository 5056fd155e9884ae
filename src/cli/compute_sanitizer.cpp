// The checker under the name, options and summary lines of NVIDIA's, for the scripts that call
// that.
#include "check/report/formats.h"
#include "check/report/session.h"
#include "command/error.h"
#include "command/files.h"
#include "compiler/build.h"
#include "support/environment.h"

#include <algorithm>
#include <charconv>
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

// With their defaults.
const std::map<std::string, std::string> kOptions = {
    {"--tool", "memcheck"},
    {"--leak-check", "no"},
    {"--error-exitcode", "0"},
    {"--log-file", ""},
    {"--print-limit", "100"},
    {"--prefix", "========="},
    {"--report-api-errors", "explicit"},
    {"--require-cuda-init", "yes"},
};

// These tune what we always do, or how NVIDIA's tool works inside. Each takes a value.
constexpr std::string_view kNeedlessOptions[] = {"--target-processes",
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

constexpr char kUsage[] = R"(Usage: compute-sanitizer [OPTION...] PROGRAM [ARGUMENT...]
Runs the program on the CPU under cuweft's checker. `cuweft check` makes all checks at once.
  --tool memcheck|racecheck|initcheck|synccheck
  --leak-check full|no
  --error-exitcode N        the exit status after a finding
  --log-file FILE           in place of stdout; %p stands for a process id
  --print-limit N           0 for no limit
  --prefix TEXT
  --report-api-errors explicit|all|no
  --require-cuda-init yes|no
)";

struct Request {
  std::map<std::string, std::string> options = kOptions;
  Words command;

  unsigned number(const std::string &name) const {
    const std::string &text = options.at(name);
    unsigned value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size())
      throw Error("{} needs a number, not '{}'", name, text);
    return value;
  }
};

Request parse(const Words &words) {
  Request request;
  auto word = words.begin();
  for (; word != words.end() && word->starts_with('-') && *word != "--"; ++word) {
    const size_t equals = word->find('=');
    const std::string name = word->substr(0, equals);
    if (!kOptions.contains(name) && !std::ranges::count(kNeedlessOptions, name))
      throw Error("cuweft's compute-sanitizer has no option {}", name);
    if (equals == std::string::npos && ++word == words.end()) throw Error("{} needs a value", name);
    request.options[name] = word->substr(equals + 1);
  }
  request.command.assign(word + (word != words.end() && *word == "--"), words.end());
  if (request.command.empty()) throw Error("no program to check\n{}", kUsage);
  if (!kTools.contains(request.options["--tool"]))
    throw Error("--tool must be memcheck, racecheck, initcheck or synccheck, not '{}'",
                request.options["--tool"]);
  if (request.options["--leak-check"] != "full" && request.options["--leak-check"] != "no")
    throw Error("--leak-check must be full or no, not '{}'", request.options["--leak-check"]);
  return request;
}

bool isWanted(const Request &request, const Finding &finding) {
  const std::string &tool = request.options.at("--tool");
  if (finding.isNote ||
      (finding.kind == ApiError && request.options.at("--report-api-errors") == "no"))
    return false;
  if (finding.kind == Leak)
    return tool == "memcheck" && request.options.at("--leak-check") == "full";
  return std::ranges::count(kTools.at(tool), finding.kind) > 0;
}

std::string reportOn(const Request &request, const std::vector<Finding> &findings) {
  const size_t limit = request.number("--print-limit");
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
  if (request.options.at("--tool") == "racecheck")
    return text +
           fmt::format("RACECHECK SUMMARY: {0} hazard{1} displayed ({2} error{3}, 0 warnings)\n",
                       errors - unprinted, plural(errors - unprinted), errors, plural(errors));
  if (isWanted(request, {Leak}))
    text += fmt::format("LEAK SUMMARY: {} bytes leaked in {} allocations\n", leakedBytes, leaks);
  text += fmt::format("ERROR SUMMARY: {} error{}\n", errors, plural(errors));
  if (unprinted)
    text += fmt::format(
        "ERROR SUMMARY: {} errors were not printed; --print-limit sets how many are\n", unprinted);
  return text;
}

int sanitize(const Words &words) {
  if (words == Words{"--help"} || words == Words{"-h"}) return std::fputs(kUsage, stdout) < 0;
  if (words == Words{"--version"})
    return std::puts("compute-sanitizer of cuweft " CUWEFT_VERSION) < 0;
  const Request request = parse(words);
  const unsigned errorStatus = request.number("--error-exitcode");
  request.number("--print-limit");

  std::string log = request.options.at("--log-file"), logged;
  if (!log.empty()) log = reportName(log, ownRankNumber());
  const auto print = [&](const std::string &text) {
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
      line = fmt::format("{} {}\n", request.options.at("--prefix"), line);
      if (log.empty()) std::fputs(line.c_str(), stdout);
      logged += line;
    }
    if (!log.empty()) writeFile(log, logged);
  };

  print("COMPUTE-SANITIZER\n");
  const ReportingRank reporting;
  const check::Session session = check::runChecked(request.command);
  if (!session.usedCuda && request.options.at("--require-cuda-init") != "no") {
    constexpr int kNeverCalledCuda = 255;
    print("Error: the program ended without calling CUDA\n");
    return kNeverCalledCuda;
  }
  std::vector<Finding> findings;
  for (const auto &[rank, found] : session.findingsByRank)
    std::ranges::copy_if(found, std::back_inserter(findings),
                         [&](const Finding &finding) { return isWanted(request, finding); });
  print(reportOn(request, findings));
  if (errorStatus && !findings.empty()) {
    if (!session.status) reporting.awaitOthers();
    return errorStatus;
  }
  constexpr int kShellsSignalBase = 128;
  const int signal = session.status - kShellsSignalBase;
  return signal == SIGSEGV || signal == SIGABRT || signal == SIGBUS ? signal : session.status;
}

} // namespace
} // namespace cuweft::cli

int main(int argc, char **argv) {
  return cuweft::reportingErrors([&] { return cuweft::cli::sanitize({argv + 1, argv + argc}); });
}
