#include "check/report/session.h"

#include "check/report/source_lines.h"
#include "command/error.h"
#include "command/process.h"
#include "command/toolkit.h"
#include "support/journal.h"
#include "support/settings.h"
#include "support/toolkit_layout.h"

#include <algorithm>
#include <csignal>
#include <map>
#include <set>

namespace cuweft::check {
namespace {

using Place = std::tuple<std::string, uint32_t, std::string>;

Place identifyingPlaceOf(const Location &location) {
  return {location.file, location.line, location.line ? "" : location.function};
}

// Those with equal keys are one mistake, met by several paths or in several processes.
std::tuple<Place, Kind, Place, bool, std::string> keyOf(const Finding &finding) {
  Place first = finding.locations.empty() ? Place() : identifyingPlaceOf(finding.locations[0]),
        second;
  if (finding.kind == Kind::Race) second = identifyingPlaceOf(finding.locations.at(1));
  if (finding.kind == Kind::Race && second < first) std::swap(first, second);
  return {first, finding.kind, second, finding.isNote, std::get<1>(first) ? "" : finding.message};
}

std::vector<Finding> merged(const std::vector<Finding> &findings) {
  std::map<decltype(keyOf({})), Finding> byKey;
  std::set<Place> racing;
  for (const Finding &finding : findings) {
    if (finding.kind == Kind::Race && !finding.isNote)
      racing.insert(
          {identifyingPlaceOf(finding.locations[0]), identifyingPlaceOf(finding.locations.at(1))});
    if (const auto [known, isFirst] = byKey.try_emplace(keyOf(finding), finding); !isFirst) {
      if (finding.precedence < known->second.precedence) known->second = finding;
      known->second.count += finding.count;
      known->second.bytes += finding.bytes;
    }
  }

  std::vector<Finding> result;
  for (auto &[key, finding] : byKey) {
    // A read that loses its race finds the memory unwritten, and a racing write may store the same.
    const bool isChance = finding.kind == Kind::Uninitialized || finding.isNote;
    if (isChance && std::get<1>(std::get<0>(key)) &&
        racing.contains(identifyingPlaceOf(finding.locations[0])))
      continue;
    if (finding.kind == Kind::Leak)
      finding.message = finding.count == 1
                            ? fmt::format("an allocation of {} bytes is never freed", finding.bytes)
                            : fmt::format("{} allocations, of {} bytes in all, are never freed",
                                          finding.count, finding.bytes);
    result.push_back(std::move(finding));
  }
  return result;
}

} // namespace

Session runChecked(const Words &command) {
  const Path checker = toolkitPath(toolkit::kChecker);
  if (!exists(checker))
    throw Error("{} is missing: build or install cuweft again", checker.string());
  ScratchFolder scratch;
  const Path file = scratch.newFile("findings");
  setenv(setting::kTool.name, checker.c_str(), true);
  setenv(setting::kJournal.name, file.c_str(), true);
  setenv(setting::kDevice.name, "cpu", true);
  setenv(setting::kHints.name, "0", false);

  // Ctrl-C ends the program, and we go on to say what was found by then.
  const auto interrupt = std::signal(SIGINT, [](int) {});
  Session session{runAttached(command)};
  std::signal(SIGINT, interrupt);
  for (const auto &[rank, written] : filesByRank(file)) {
    std::vector<Finding> findings;
    journal::read<Record>(written, 0, [&]<class Kind>(Kind record) {
      session.usedCuda = true;
      if constexpr (std::is_same_v<Kind, Finding>) findings.push_back(std::move(record));
    });
    resolveHostLines(findings);
    session.findingsByRank[rank] = merged(findings);
  }
  return session;
}

} // namespace cuweft::check
