#include "prof/data/journal.h"

#include "support/journal.h"
#include "support/settings.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <map>

namespace cuweft::prof {
namespace {

using Record = std::variant<Span, KernelProfile, PagingCounts>;

class KernelTotals {
public:
  void add(const KernelProfile &launch) {
    const auto [grid, block, staticShared, dynamicShared, registers] = launch.shape;
    const Key key{launch.symbol,
                  {grid.x, grid.y, grid.z, block.x, block.y, block.z, dynamicShared}};
    KernelProfile &total =
        totals_.try_emplace(key, KernelProfile{launch.symbol, launch.shape, 0}).first->second;
    total.launches += launch.launches;
    total.uncountedLaunches += launch.uncountedLaunches;
    total.predictedNanoseconds += launch.predictedNanoseconds;
    total.dramBytes += launch.dramBytes;
    total.bounds += launch.bounds;
    for (const LineProfile &line : launch.lines) total.add(line);
    for (const AccessProfile &access : launch.accesses) total.add(access);
  }

  std::vector<KernelProfile> longestFirst() {
    std::vector<KernelProfile> kernels;
    kernels.reserve(totals_.size());
    for (auto &[key, total] : totals_) kernels.push_back(std::move(total));
    std::ranges::sort(kernels, std::greater(), &KernelProfile::predictedNanoseconds);
    return kernels;
  }

private:
  using Key = std::pair<std::string, std::array<uint32_t, 7>>;
  std::map<Key, KernelProfile> totals_;
};

} // namespace

std::atomic<bool> &isRecording() {
  static std::atomic<bool> flag = !setting::kToolOptions.lists(kStartPaused);
  return flag;
}

uint64_t nanosecondsNow() {
  return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::nanoseconds(1);
}

void record(Span span) {
  span.process = getpid();
  journal::append(Record(std::move(span)));
}
void record(KernelProfile launch) { journal::append(Record(std::move(launch))); }
void record(PagingCounts counts) { journal::append(Record(counts)); }

Profile readJournal(const std::string &path, bool keepsLaunches) {
  Profile profile;
  KernelTotals kernels;
  journal::read<Record>(path, 0, [&]<class Kind>(Kind each) {
    if constexpr (std::is_same_v<Kind, Span>) {
      profile.spans.push_back(std::move(each));
    } else if constexpr (std::is_same_v<Kind, KernelProfile>) {
      kernels.add(each);
      if (keepsLaunches) profile.launches.push_back(std::move(each));
    } else {
      profile.paging += each;
    }
  });
  // A span comes before those that it holds.
  std::ranges::sort(profile.spans, {},
                    [](const Span &span) { return std::pair(span.start, ~span.end); });
  profile.kernels = kernels.longestFirst();
  return profile;
}

} // namespace cuweft::prof
