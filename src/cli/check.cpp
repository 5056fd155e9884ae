#include "check/report/formats.h"
#include "check/report/session.h"
#include "check/report/suppressions.h"
#include "cli/commands.h"
#include "command/error.h"
#include "compiler/program_cache.h"
#include "support/environment.h"

#include <algorithm>
#include <functional>
#include <set>
#include <unistd.h>

namespace cuweft::cli {
namespace {

using check::Finding;

struct Request {
  std::string json, sarif;
  std::set<check::Kind> only;
  check::Suppressions suppressions;
  Words target;    // A program and its arguments, or sources and nvcc's flags.
  Words arguments; // Those after the dashes.
};

// Returns whether the option is ours.
bool takeOption(Request &request, const std::string &name,
                const std::function<std::string()> &value) {
  if (name == "--json")
    request.json = value();
  else if (name == "--sarif")
    request.sarif = value();
  else if (name == "--suppress")
    request.suppressions.read(value());
  else if (name == "--only")
    for (const std::string &kind : splitList(value()))
      request.only.insert(check::requireKind(kind, name));
  else
    return false;
  return true;
}

bool isSource(const std::string &word) { return word.ends_with(".cu"); }

Request parse(const Words &words) {
  Request request;
  const auto dashes = std::ranges::find(words, "--");
  const bool builds = std::any_of(words.begin(), dashes, isSource);
  for (auto word = words.begin(); word != dashes; ++word) {
    const size_t equals = word->find('=');
    const std::string name = word->substr(0, equals);
    const auto value = [&] {
      if (equals != std::string::npos) return word->substr(equals + 1);
      if (++word == dashes) throw Error("{} needs a value", name);
      return *word;
    };
    if ((builds || request.target.empty()) && takeOption(request, name, value)) continue;
    if (!builds && request.target.empty() && word->starts_with('-'))
      throw Error("check has no option {}; see cuweft check --help", name);
    request.target.push_back(*word);
  }
  if (dashes != words.end()) request.arguments.assign(dashes + 1, words.end());
  if (request.target.empty() && request.arguments.empty())
    throw Error("check needs a program or a .cu file; see cuweft check --help");
  return request;
}

check::Session run(const Request &request) {
  if (std::ranges::none_of(request.target, isSource))
    return check::runChecked(request.target + request.arguments);
  const compiler::CachedProgram program(request.target + Words{"-lineinfo"});
  return check::runChecked(Words{program.path()} + request.arguments);
}

std::string summaryOf(const std::vector<Finding> &findings, bool usedCuda, size_t errors,
                      size_t suppressed) {
  std::string summary =
      errors ? fmt::format("{} finding{}", errors, errors == 1 ? "" : "s") : "no findings";
  if (suppressed) summary += fmt::format(", {} suppressed", suppressed);
  if (!usedCuda) summary += ", as the program never called cuweft's CUDA";
  const auto lacksLine = [](const Finding &finding) {
    return !finding.locations.empty() && !finding.locations[0].line;
  };
  if (std::ranges::any_of(findings, lacksLine))
    summary += "; build with -lineinfo to see source lines";
  return summary;
}

// Returns the number of errors.
size_t report(const Request &request, RankNumber rank, std::vector<Finding> findings,
              bool usedCuda) {
  std::erase_if(findings, [&](const Finding &finding) {
    return !request.only.empty() && !request.only.contains(finding.kind);
  });
  const size_t suppressed = std::erase_if(
      findings, [&](const Finding &finding) { return request.suppressions.match(finding); });
  const size_t errors = std::ranges::count(findings, false, &Finding::isNote);

  const bool inColour = isatty(STDERR_FILENO) && !environmentValue("NO_COLOR");
  std::string text; // In one piece, as other ranks write too.
  for (const Finding &finding : findings) text += check::toText(finding, inColour) + '\n';
  fmt::print(stderr, "{}cuweft: {}{}\n", text, labelOf(rank),
             summaryOf(findings, usedCuda, errors, suppressed));
  if (!request.json.empty()) writeFile(reportName(request.json, rank), check::toJson(findings));
  if (!request.sarif.empty()) writeFile(reportName(request.sarif, rank), check::toSarif(findings));
  return errors;
}

} // namespace

int checkProgram(const Words &arguments) {
  const Request request = parse(arguments);
  // A mistake in a name should not cost a whole run.
  for (const std::string &name : {request.json, request.sarif}) reportName(name, {});
  const ReportingRank reporting;
  const check::Session session = run(request);
  size_t errors = 0;
  for (const auto &[rank, findings] : session.findingsByRank)
    errors += report(request, rank, findings, session.usedCuda);
  if (errors && !session.status) reporting.awaitOthers();
  return errors ? 1 : session.status;
}

} // namespace cuweft::cli
