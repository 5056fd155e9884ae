#include "check/report/session.h"

#include "check/report/python_help.h"
#include "check/report/source_lines.h"
#include "command/error.h"
#include "command/process.h"
#include "command/toolkit.h"
#include "support/journal.h"
#include "support/settings.h"
#include "support/toolkit_layout.h"

#include <algorithm>
#include <future>
#include <map>

namespace cuweft::check {
namespace {

using Place = std::tuple<std::string, uint32_t, std::string>;

Place identifyingPlaceOf(const Location &location) {
  return {location.file, location.line, location.line ? "" : location.function};
}

// Those with equal keys are one mistake, met by several paths or in several processes.
using Key = std::tuple<Place, Kind, Place, bool, std::string>;

Key keyOf(const Finding &finding) {
  Place first = finding.locations.empty() ? Place() : identifyingPlaceOf(finding.locations[0]),
        second;
  if (finding.hasTwoParties()) second = identifyingPlaceOf(finding.locations[1]);
  if (finding.hasTwoParties() && second < first) std::swap(first, second);
  return {first, finding.kind, second, finding.isNote, std::get<1>(first) ? "" : finding.message};
}

std::map<Key, Finding> merged(const std::vector<Finding> &findings, const std::set<Key> &shown) {
  std::map<Key, Finding> byKey;
  std::set<Place> racing;
  for (const Finding &finding : findings) {
    if (finding.hasTwoParties() && !finding.isNote)
      racing.insert(
          {identifyingPlaceOf(finding.locations[0]), identifyingPlaceOf(finding.locations[1])});
    if (const auto [known, isFirst] = byKey.try_emplace(keyOf(finding), finding); !isFirst) {
      if (finding.precedence < known->second.precedence) known->second = finding;
      known->second.count += finding.count;
      known->second.bytes += finding.bytes;
    }
  }

  std::map<Key, Finding> result;
  for (auto &[key, finding] : byKey) {
    // A read that loses its race finds the memory unwritten, and a racing write may store the same.
    const bool isChance = finding.kind == Kind::Uninitialized || finding.isNote;
    if (isChance && !shown.contains(key) && std::get<1>(std::get<0>(key)) &&
        racing.contains(identifyingPlaceOf(finding.locations[0])))
      continue;
    if (finding.kind == Kind::Leak)
      finding.message = finding.count == 1
                            ? fmt::format("an allocation of {} bytes is never freed", finding.bytes)
                            : fmt::format("{} allocations, of {} bytes in all, are never freed",
                                          finding.count, finding.bytes);
    leadWithUsersLine(finding);
    adviseInUsersLanguage(finding);
    result[key] = std::move(finding);
  }
  return result;
}

// Follows the journal of one rank.
class Follower {
public:
  // Returns the findings that have become due.
  std::vector<Finding> update(const Path &journal, bool hasEnded) {
    std::vector<Finding> added;
    offset_ = journal::read<Record>(journal, offset_, [&]<class Type>(Type record) {
      if constexpr (std::is_same_v<Type, Finding>)
        added.push_back(std::move(record));
      else if constexpr (std::is_same_v<Type, Gap>)
        gaps_.insert(record);
      else
        running_ += record == Milestone::Started ? 1 : -1;
    });
    resolveHostLines(added);
    all_.insert(all_.end(), added.begin(), added.end());

    std::vector<Finding> due;
    const std::map<Key, Finding> before = std::exchange(latest_, merged(all_, shown_));
    for (const auto &[key, finding] : latest_) {
      // Other processes may add to a leak.
      const bool isRipe = hasEnded || (before.contains(key) && finding.kind != Kind::Leak);
      if (isRipe && shown_.insert(key).second) due.push_back(finding);
    }
    return due;
  }

  bool usedCuda() const { return offset_ > 0; }

  Results results() const {
    Results results{.gaps = gaps_};
    for (const auto &[key, finding] : latest_) results.findings.push_back(finding);
    if (running_ > 0) results.gaps.insert(Gap::AbruptEnd);
    return results;
  }

private:
  uint64_t offset_ = 0;
  int running_ = 0;
  std::vector<Finding> all_;
  std::map<Key, Finding> latest_;
  std::set<Key> shown_;
  std::set<Gap> gaps_;
};

} // namespace

Session runChecked(const std::function<Words()> &build, const Listener &listener) {
  setenv(setting::kDevice.name, "cpu", true);
  const Words command = build();
  const Path checker = toolkitPath(toolkit::kChecker);
  if (!exists(checker))
    throw Error("{} is missing: build or install cuweft again", checker.string());
  ScratchFolder scratch;
  const Path file = absolute(scratch.newFile("findings"));
  setenv(setting::kTool.name, checker.c_str(), true);
  setenv(setting::kTracer.name, checker.c_str(), true);
  setenv(setting::kJournal.name, file.c_str(), true);
  setenv(setting::kHints.name, "0", false);

  std::map<RankNumber, Follower> followers;
  const auto update = [&](bool hasEnded) {
    for (const auto &[rank, journal] : filesByRank(file))
      if (hasEnded || exists(journal)) listener(rank, followers[rank].update(journal, hasEnded));
  };
  std::future<void> following;
  Session session;
  {
    std::promise<void> running; // Its end wakes the other thread, also after an exception.
    following = std::async(std::launch::async, [&, ended = running.get_future()] {
      while (ended.wait_for(std::chrono::seconds(1)) == std::future_status::timeout) update(false);
    });
    session.status = runAttached(command);
  }
  following.get();
  update(true);
  for (const auto &[rank, follower] : followers) {
    session.usedCuda |= follower.usedCuda();
    session.byRank[rank] = follower.results();
  }
  return session;
}

} // namespace cuweft::check
