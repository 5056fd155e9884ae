#include "check/host/kept_buffers.h"

#include "check/host/interceptors.h"
#include "support/immortal.h"

#include <atomic>
#include <map>
#include <mutex>

namespace cuweft::check {
namespace {

struct KeptBuffer {
  HostStack keptBy;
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
  const HostStack stack = HostStack::capture();
  const std::scoped_lock lock(kept.mutex);
  kept.first = std::min<uint64_t>(kept.first, start);
  kept.last = std::max<uint64_t>(kept.last, start);
  const auto entry = kept.byStart.emplace(start, KeptBuffer{stack});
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
  if (!buffer.freedBy || !reporter.isNew(Kind::UseAfterFree, buffer.keptBy.identity())) return;
  reporter.report({Kind::UseAfterFree,
                   "a graph's copy uses memory of the host that has been freed",
                   {launch.at("launched here"), buffer.keptBy.at("the copy is added here"),
                    buffer.freedBy->at("freed here")},
                   kHelpForGraphs});
}

} // namespace cuweft::check
