#include "check/host/kept_buffers.h"

#include "check/host/interceptors.h"
#include "support/immortal.h"

#include <atomic>
#include <map>
#include <mutex>
#include <thread>
#include <unwind.h>

namespace cuweft::check {
namespace {

// One call of a function, known by where its frame ends and where it returns to.
struct Activation {
  uint64_t end = 0, returnAddress = 0;

  bool operator==(const Activation &) const = default;
};

// Nothing unless a running function of this thread has that address in its frame.
std::optional<Activation> activationHolding(uint64_t address) {
  struct Search {
    uint64_t address;
    std::optional<Activation> found;
  } search{address};
  if (address < reinterpret_cast<uint64_t>(&search)) return std::nullopt;
  _Unwind_Backtrace(
      [](_Unwind_Context *context, void *state) {
        auto &[address, found] = *static_cast<Search *>(state);
        if (_Unwind_GetCFA(context) <= address) return _URC_NO_REASON;
        found = {_Unwind_GetCFA(context), _Unwind_GetIP(context)};
        return _URC_END_OF_STACK;
      },
      &search);
  return search.found;
}

// Unwinding may stop short, and that proves nothing.
bool hasGone(Activation owner, uint64_t address) {
  return address < reinterpret_cast<uint64_t>(&owner) ||
         activationHolding(address).value_or(owner) != owner;
}

struct KeptBuffer {
  HostStack keptBy;
  std::optional<Activation> owner;
  std::thread::id thread = std::this_thread::get_id();
  std::optional<HostStack> freedBy;
};

struct KeptBuffers {
  std::recursive_mutex mutex; // The map frees memory too.
  std::multimap<uint64_t, KeptBuffer> byStart;
  std::atomic<uint64_t> first = UINT64_MAX, last = 0;
};

void noticeFree(Range block) {
  KeptBuffers &kept = immortal<KeptBuffers>();
  if (block.end <= kept.first || block.start > kept.last) return;
  const auto from = [&](uint64_t address) { return kept.byStart.lower_bound(address); };
  if (const std::scoped_lock lock(kept.mutex); from(block.start) == from(block.end)) return;
  // This takes the loader's lock, under which other threads free memory.
  const HostStack stack = HostStack::capture();
  const std::scoped_lock lock(kept.mutex);
  for (auto entry = from(block.start); entry != from(block.end); ++entry)
    if (!entry->second.freedBy) entry->second.freedBy = stack;
}

} // namespace

std::shared_ptr<const void> keepBuffer(uint64_t start) {
  KeptBuffers &kept = immortal<KeptBuffers>();
  interceptFrees(noticeFree);
  const KeptBuffer buffer{HostStack::capture(), activationHolding(start)};
  const std::scoped_lock lock(kept.mutex);
  kept.first = std::min<uint64_t>(kept.first, start);
  kept.last = std::max<uint64_t>(kept.last, start);
  const auto entry = kept.byStart.emplace(start, buffer);
  return {&entry->second, [&kept, entry](const void *) {
            const std::scoped_lock lock(kept.mutex);
            // The node is freed once the map is whole again.
            const auto node = kept.byStart.extract(entry);
          }};
}

void checkBufferIsLive(Reporter &reporter, const driver::TaskFacts::Box &end,
                       const HostStack &launch) {
  std::unique_lock lock(immortal<KeptBuffers>().mutex);
  const KeptBuffer buffer = *static_cast<const KeptBuffer *>(end.keeper);
  lock.unlock();
  const bool hasReturned = buffer.owner && buffer.thread == std::this_thread::get_id() &&
                           hasGone(*buffer.owner, end.start);
  if (!(buffer.freedBy || hasReturned) ||
      !reporter.isNew(Kind::UseAfterFree, buffer.keptBy.identity()))
    return;
  Finding finding{Kind::UseAfterFree,
                  hasReturned
                      ? "a graph's copy uses a local variable of a function that has returned"
                      : "a graph's copy uses memory of the host that has been freed",
                  {launch.at("launched here"), buffer.keptBy.at("the copy is added here")},
                  kHelpForGraphs};
  if (buffer.freedBy) finding.locations.push_back(buffer.freedBy->at("freed here"));
  reporter.report(finding);
}

} // namespace cuweft::check
