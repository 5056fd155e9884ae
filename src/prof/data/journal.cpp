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
    auto &[total, longest] = totals_.try_emplace(launch.symbol).first->second;
    if (launch.predictedNanoseconds > longest) {
      longest = launch.predictedNanoseconds;
      total.shape = launch.shape;
    }
    total.symbol = launch.symbol;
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
    for (auto &[symbol, entry] : totals_) kernels.push_back(std::move(entry.total));
    std::ranges::sort(kernels, std::greater(), &KernelProfile::predictedNanoseconds);
    return kernels;
  }

private:
  struct Entry {
    KernelProfile total{.launches = 0};
    double longest = -1;
  };
  std::map<std::string, Entry> totals_;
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

Profile readJournal(const std::string &path) {
  Profile profile;
  KernelTotals kernels;
  journal::read<Record>(path, 0, [&]<class Kind>(Kind each) {
    if constexpr (std::is_same_v<Kind, Span>)
      profile.spans.push_back(std::move(each));
    else if constexpr (std::is_same_v<Kind, KernelProfile>)
      kernels.add(each);
    else
      profile.paging += each;
  });
  std::ranges::sort(profile.spans, {}, &Span::start);
  profile.kernels = kernels.longestFirst();
  return profile;
}

} // namespace cuweft::prof
