#include "check/report/formats.h"
#include "check/report/session.h"
#include "check/report/suppressions.h"
#include "cli/commands.h"
#include "command/error.h"
#include "support/environment.h"

#include <algorithm>
#include <set>
#include <unistd.h>

namespace cuweft::cli {
namespace {

using check::Finding;

struct CheckOptions {
  std::string json, sarif;
  std::set<check::Kind> only;
  check::Suppressions suppressions;
  bool suppressesByDefault = true;
};

struct Suppressed {
  size_t byFiles, byDefault;
};

Suppressed leaveOutUnwanted(const CheckOptions &options, std::vector<Finding> &findings) {
  std::erase_if(findings, [&](const Finding &finding) {
    return !options.only.empty() && !options.only.contains(finding.kind);
  });
  return {
      std::erase_if(findings,
                    [&](const Finding &finding) { return options.suppressions.match(finding); }),
      options.suppressesByDefault ? std::erase_if(findings, check::isSuppressedByDefault) : 0};
}

void printFindings(const CheckOptions &options, std::vector<Finding> findings) {
  leaveOutUnwanted(options, findings);
  const bool inColour = isatty(STDERR_FILENO) && !environmentValue("NO_COLOR");
  std::string text; // In one piece, as other ranks write too.
  for (const Finding &finding : findings) text += check::toText(finding, inColour) + '\n';
  fmt::print(stderr, "{}", text);
}

// Returns the number of errors.
size_t summarise(const CheckOptions &options, const Target &target, RankNumber rank,
                 check::Results results, bool usedCuda) {
  const auto [suppressed, inCub] = leaveOutUnwanted(options, results.findings);
  const size_t errors = std::ranges::count(results.findings, false, &Finding::isNote);
  std::string summary =
      errors ? fmt::format("{} finding{}", errors, errors == 1 ? "" : "s") : "no findings";
  if (suppressed) summary += fmt::format(", {} suppressed", suppressed);
  if (inCub) summary += fmt::format(", {} in CUB suppressed by default", inCub);
  if (!usedCuda) summary += ", as the program never called cuweft's CUDA";
  const auto lacksLine = [](const Finding &finding) {
    return !finding.locations.empty() && !finding.locations[0].line;
  };
  if (std::ranges::any_of(results.findings, lacksLine))
    summary += "; build with -lineinfo to see source lines";
  for (const check::Gap gap : results.gaps)
    summary += fmt::format("; but {}", check::kGapTexts[size_t(gap)]);
  printMessage(labelOf(rank) + summary);

  if (!options.json.empty()) writeFile(reportName(options.json, rank), check::toJson(results));
  const auto file =
      std::ranges::find_if(target.words(), [](auto &word) { return !word.starts_with('-'); });
  if (!options.sarif.empty())
    writeFile(reportName(options.sarif, rank), check::toSarif(results, *file));
  return errors;
}

} // namespace

int checkProgram(CLI::App &app, const Words &arguments) {
  CheckOptions options;
  Words kinds, files;
  app.add_option("--only", kinds, "Report these kinds alone, such as race,out-of-bounds")
      ->type_name("KIND,...")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->take_all();
  app.add_option("--suppress", files, "Leave out the findings that the file names")
      ->type_name("FILE")
      ->allow_extra_args(false)
      ->take_all();
  app.add_flag("!--no-default-suppressions", options.suppressesByDefault,
               "Also report CUB's reads of unwritten shared memory");
  app.add_option("--json", options.json, "Also write the findings as JSON")->type_name("FILE");
  app.add_option("--sarif", options.sarif, "Also write them as SARIF")->type_name("FILE");
  Target target(app, arguments);
  for (const std::string &kind : kinds) options.only.insert(check::requireKind(kind, "--only"));
  for (const std::string &file : files) options.suppressions.read(file);
  // A mistake in a name should not cost a whole run.
  for (const std::string &name : {options.json, options.sarif}) reportName(name, {});
  const ReportingRank reporting;
  const check::Session session = check::runChecked(
      [&] { return target.build({"-lineinfo"}); },
      [&](RankNumber, const std::vector<Finding> &findings) { printFindings(options, findings); });
  size_t errors = 0;
  for (const auto &[rank, results] : session.byRank)
    errors += summarise(options, target, rank, results, session.usedCuda);
  if (errors && !session.status) reporting.awaitOthers();
  return errors ? 1 : session.status;
}

} // namespace cuweft::cli
