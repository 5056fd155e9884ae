#include "prof/data/journal.h"

#include "support/rank_files.h"
#include "support/settings.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <fstream>
#include <map>

namespace cuweft::prof {
namespace {

enum class RecordKind : uint32_t { Span, Kernel, Paging };

// Passes the bytes of a value to `transfer`, which may read or overwrite them.
template <class T> void visit(T &value, const auto &transfer) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    transfer(reinterpret_cast<char *>(&value), sizeof value);
  } else if constexpr (requires { value.fields(); }) {
    std::apply([&](auto &...fields) { (visit(fields, transfer), ...); }, value.fields());
  } else {
    uint32_t size = value.size();
    visit(size, transfer);
    value.resize(size);
    if constexpr (std::is_same_v<T, std::string>)
      transfer(value.data(), size);
    else
      for (auto &element : value) visit(element, transfer);
  }
}

void appendBytes(const std::string &bytes) {
  static const int journal = [] {
    const auto place = setting::kJournal.value();
    constexpr int kFlags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC;
    return place ? open(ownFile(*place).c_str(), kFlags, S_IRUSR | S_IWUSR) : -1;
  }();
  static std::atomic<bool> hasFailed;
  if (!hasFailed && write(journal, bytes.data(), bytes.size()) != ssize_t(bytes.size()) &&
      !hasFailed.exchange(true))
    printMessage("the profile is incomplete, as its temporary file cannot be written");
}

void append(RecordKind kind, auto &value) {
  std::string bytes;
  const auto transfer = [&](const char *data, size_t size) { bytes.append(data, size); };
  visit(kind, transfer);
  visit(value, transfer);
  appendBytes(bytes);
}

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
  append(RecordKind::Span, span);
}
void record(KernelProfile launch) { append(RecordKind::Kernel, launch); }
void record(PagingCounts counts) { append(RecordKind::Paging, counts); }

Profile readJournal(const std::string &path) {
  std::ifstream journal(path, std::ios::binary);
  const auto take = [&](auto value, const auto &use) {
    visit(value, [&](char *data, size_t size) {
      if (!journal.read(data, size)) std::memset(data, 0, size);
    });
    if (journal) use(value); // A full disk leaves half a record.
  };

  Profile profile;
  KernelTotals kernels;
  while (journal)
    take(RecordKind(), [&](RecordKind kind) {
      switch (kind) {
      case RecordKind::Span: return take(Span(), [&](Span &it) { profile.spans.push_back(it); });
      case RecordKind::Kernel: return take(KernelProfile(), [&](auto &it) { kernels.add(it); });
      case RecordKind::Paging: return take(PagingCounts(), [&](auto &it) { profile.paging += it; });
      }
    });
  std::ranges::sort(profile.spans, {}, &Span::start);
  profile.kernels = kernels.longestFirst();
  return profile;
}

} // namespace cuweft::prof
