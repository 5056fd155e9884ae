// The tool that the driver loads, and the checks that need no kernel.
#include "check/kernel/progress.h"

#include "support/journal.h"

#include <cuda.h>
#include <fmt/core.h>

#include <deque>
#include <sys/mman.h>
#include <unistd.h>
#include <utility>

namespace cuweft::check {
namespace {

using driver::AllocationFacts;
using driver::MemoryOrigin;

// Freed memory is kept from reuse for a while, so that a stale pointer still points at it.
class Quarantine {
public:
  void add(const RegionPtr &region, std::shared_ptr<const void> memory) {
    constexpr uint64_t kMostBytes = 64 << 20, kMostEntries = 4096;
    if (!memory || region->bytes() > kMostBytes) return;
    const std::scoped_lock lock(mutex_);
    const bool isProtected =
        PageGuard::canProtect(*region) && region->origin != MemoryOrigin::Pooled;
    if (isProtected) PageGuard::protect(region->addresses, PROT_NONE);
    entries_.push_back({region, std::move(memory), isProtected});
    bytes_ += region->bytes();
    for (; bytes_ > kMostBytes || entries_.size() > kMostEntries; entries_.pop_front()) {
      const Entry &oldest = entries_.front();
      if (oldest.isProtected) PageGuard::protect(oldest.region->addresses, PROT_READ | PROT_WRITE);
      bytes_ -= oldest.region->bytes();
    }
  }

private:
  struct Entry {
    RegionPtr region;
    std::shared_ptr<const void> memory;
    bool isProtected;
  };

  std::mutex mutex_;
  std::deque<Entry> entries_;
  uint64_t bytes_ = 0;
};

// What this thread's current call is about.
struct CallState {
  std::optional<Range> examined;
  bool isExplained = false; // Its failure has had a finding.
};
thread_local CallState thisCall;

bool isAllocatedByProgram(MemoryOrigin origin) {
  return origin == MemoryOrigin::Plain || origin == MemoryOrigin::Managed ||
         origin == MemoryOrigin::Pinned || origin == MemoryOrigin::Pooled;
}

// Returns whether it is the memory that is wrong with the call.
bool explainByMemory(const Regions &regions, Finding &finding, std::string_view call, Range range) {
  if (call.starts_with("cuMemFree")) {
    explainBadFree(finding, regions.holding(range.start).get(), range.start, "{call}");
    return true;
  }
  if (range.isEmpty() || !(call.starts_with("cuMemcpy") || call.starts_with("cuMemset")))
    return false;
  const RegionPtr region = regions.nearest(range.start);
  if (region && region->freedAt == Region::kNever && region->addresses.contains(range))
    return false;
  explainStrayAccess(finding, region.get(), Region::kNever, range,
                     fmt::format("{{call}} of {}", counted(range.end - range.start, "byte")));
  if (!region)
    finding.help = "check the order of the arguments, and that the pointer comes from cudaMalloc";
  return true;
}

class Checker final : public driver::Tool {
public:
  bool isolatesAllocations() const override { return true; }

  void allocated(const AllocationFacts &facts) override { regions_.add(facts); }

  void freed(const AllocationFacts &facts) override {
    const RegionPtr region = regions_.free(facts.start);
    if (!region) return;
    timeline_.forget(*region);
    if (!isAllocatedByProgram(facts.origin)) return;
    // Work that was queued before may still use a pool's memory.
    if (facts.origin != MemoryOrigin::Pooled) region->dropShadow();
    quarantine_.add(region, facts.memory);
  }

  std::shared_ptr<driver::TaskObserver>
  queued(const driver::TaskFacts &task,
         std::span<const std::shared_ptr<driver::TaskObserver>> after) override {
    // A stream's memory operation writes what its call has just examined.
    if (const auto examined = std::exchange(thisCall, {}).examined;
        examined && task.kind == driver::TaskFacts::Kind::Other)
      regions_.markWritten(*examined);
    return timeline_.queue(task, after);
  }

  void examining(uint64_t start, uint64_t bytes) override {
    // A batched call finds the matrices that it writes only as it runs.
    if (isInLibraryWork()) regions_.markWritten({start, start + bytes});
    thisCall = {Range{start, start + bytes}};
  }

  void callFailed(std::string_view call, int error, std::string_view name) override {
    const auto [examined, wasExplained] = std::exchange(thisCall, {});
    if (error == CUDA_ERROR_NOT_READY || timeline_.hasFault || (call.empty() && wasExplained))
      return;
    const HostStack stack = HostStack::capture();
    const bool isLaunch = call.starts_with("cuLaunch");
    Finding finding{Kind::ApiError,
                    fmt::format("{{call}} fails with {}", name),
                    {stack.at("called here")},
                    "check the result of every call, and of each launch with cudaGetLastError()"};
    thisCall.isExplained = examined && error == CUDA_ERROR_INVALID_VALUE &&
                           explainByMemory(regions_, finding, call, *examined);
    finding.isFromDriver = !call.empty() && !thisCall.isExplained;
    if (isLaunch || thisCall.isExplained) timeline_.hasFailedCall = true;
    if (reporter_.isNew(finding.kind, stack.identity(), error)) reporter_.report(finding);
  }

  bool hostFaulted(uint64_t address, bool isWrite) override {
    const RegionPtr region = regions_.nearest(address);
    if (!region || region->origin == MemoryOrigin::Registered) return false;
    const Range range{address, address + 1};
    const bool isInside = region->addresses.contains(address),
               isFreed = region->freedAt != Region::kNever;
    if (region->isHostVisible && isInside && !isFreed)
      return PageGuard::canProtect(*region) && timeline_.hostTouches(region, address, isWrite);

    const HostStack stack = HostStack::captureInterrupted();
    Finding finding{.locations = {stack.at(isWrite ? "written by the host" : "read by the host")}};
    if (region->isHostVisible) {
      explainStrayAccess(finding, region.get(), Region::kNever, range,
                         isWrite ? "a write by the host" : "a read by the host");
    } else {
      finding.kind = Kind::InvalidPointer;
      finding.message = fmt::format("the host {} device memory, {}", isWrite ? "writes" : "reads",
                                    region->describe(range));
      finding.help = "only kernels can use a pointer from cudaMalloc: copy with cudaMemcpy, or "
                     "allocate with cudaMallocManaged";
      region->addLocations(finding);
    }
    if (reporter_.isNew(finding.kind, stack.identity())) reporter_.report(finding);
    // The rest of a living allocation's last page is there without us too.
    const uint64_t page = sysconf(_SC_PAGESIZE);
    const bool isInLastPage = address / page == (region->addresses.end - 1) / page;
    return region->isHostVisible && !isFreed && isInLastPage &&
           PageGuard::protect(range, PROT_READ | PROT_WRITE);
  }

  void reportLeaks() {
    if (getpid() != process_ || timeline_.hasFault) return;
    std::map<uint64_t, Finding> leaks;
    for (const RegionPtr &region : regions_.living()) {
      if (!isAllocatedByProgram(region->origin)) continue;
      Finding &leak = leaks[region->allocatingSite ? region->allocatingSite->place
                                                   : region->allocatedBy.identity()];
      leak.kind = Kind::Leak;
      if (leak.count++ == 0) region->addLocations(leak);
      leak.bytes += region->bytes();
    }
    for (auto &[place, leak] : leaks) {
      leak.help =
          "free each allocation before the last pointer to it is overwritten or the program ends";
      reporter_.report(leak);
    }
  }

private:
  const pid_t process_ = getpid();
  Reporter reporter_;
  Regions regions_;
  KernelAnalyses analyses_;
  Pollers pollers_;
  Timeline timeline_{reporter_, regions_, [this](Task &task) {
                       return std::make_unique<GridChecker>(task, analyses_, pollers_);
                     }};
  Quarantine quarantine_;
};

Checker *checker = nullptr; // Never destroyed, as a program may use CUDA until its very end.

// A library's destructors run after the program's own, which may free memory.
[[gnu::destructor]] void finish() {
  if (checker) checker->reportLeaks();
}

} // namespace
} // namespace cuweft::check

extern "C" [[gnu::visibility("default")]] cuweft::driver::Tool *cuweftCreateTool() {
  using namespace cuweft::check;
  cuweft::journal::append(Record(Milestone::Started));
  return checker = new Checker;
}
