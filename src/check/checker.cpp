// The tool that the driver loads, and the checks that need no kernel.
#include "abi/tracer.h"
#include "check/base/script.h"
#include "check/host/calls.h"
#include "check/host/interceptors.h"
#include "check/host/kept_buffers.h"
#include "check/host/quarantine.h"
#include "check/kernel/progress.h"
#include "platform/mapped_pages.h"
#include "support/immortal.h"
#include "support/journal.h"
#include "support/launch_filter.h"

#include <fmt/core.h>

#include <dlfcn.h>
#include <unistd.h>

namespace cuweft::check {
namespace {

using driver::AllocationFacts;
using driver::MemoryOrigin;

bool isAllocatedByProgram(MemoryOrigin origin) {
  return origin == MemoryOrigin::Plain || origin == MemoryOrigin::Managed ||
         origin == MemoryOrigin::Pinned || origin == MemoryOrigin::Pooled;
}

void *redirectTransfer(const void *buffer, size_t bytes, bool isWritten);

class Checker final : public driver::Tool {
public:
  bool isolatesAllocations() const override { return true; }

  void allocated(const AllocationFacts &facts) override {
    const RegionPtr region = regions_.add(facts);
    CallChecker::allocated(region);
    if (!region->hasHostView()) return;
    // The driver's lock is held.
    firstGuarded_ = std::min<uint64_t>(firstGuarded_, facts.start);
    endOfGuarded_ = std::max<uint64_t>(endOfGuarded_, facts.start + facts.bytes);
    interceptTransfers(redirectTransfer);
  }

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
    if (const auto examined = CallChecker::takeExamined();
        examined && task.kind == driver::TaskFacts::Kind::Other)
      regions_.markWritten(*examined);
    const std::shared_ptr<Task> added = timeline_.queue(task, after);
    if (task.launch) added->isSelected = selector_.selects(task.launch->kernel->name);
    return added;
  }

  void examining(uint64_t start, uint64_t bytes) override {
    // A batched call finds the matrices that it writes only as it runs.
    if (isInLibraryWork()) regions_.markWritten({start, start + bytes});
    CallChecker::examining({start, start + bytes});
  }

  std::shared_ptr<const void> graphKeeps(uint64_t start) override { return keepBuffer(start); }
  void stagingCopy() override { Timeline::expectStagedCopy(); }
  void explain(std::string_view reason) override { CallChecker::explain(reason); }
  void leaveRuntime(const char *call) const { calls_.leaveRuntime(call); }

  void callFailed(std::string_view call, int error, std::string_view name) override {
    calls_.failed(call, error, name);
  }

  bool hostFaulted(uint64_t address, bool isWrite) override {
    const RegionPtr region = regions_.nearest(address);
    if (!region || region->origin == MemoryOrigin::Registered) return false;
    const Range range{address, address + 1};
    const bool isInside = region->addresses.contains(address),
               isFreed = region->freedAt != Region::kNever;
    if (region->isHostVisible && isInside && !isFreed)
      return region->hasHostView() && timeline_.hostTouches(region, address, isWrite);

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
    const uint64_t page = pageBytes();
    const bool isInLastPage = address / page == (region->addresses.end - 1) / page;
    return region->isHostVisible && !isFreed && isInLastPage &&
           PageGuard::protect(range, PROT_READ | PROT_WRITE);
  }

  void *redirect(const void *buffer, size_t bytes, bool isWritten) {
    const auto start = reinterpret_cast<uint64_t>(buffer);
    // Most take no lock, as they may come from a signal handler.
    const bool mayBeGuarded =
        firstGuarded_ <= start && start < endOfGuarded_ && bytes && getpid() == process_;
    const RegionPtr region = mayBeGuarded ? regions_.holding(start) : nullptr;
    if (!region || !region->hasHostView() || region->freedAt != Region::kNever)
      return const_cast<void *>(buffer);
    if (isWritten) regions_.markWritten({start, start + bytes});
    timeline_.systemTouches(region, start, isWritten);
    return const_cast<std::byte *>(region->data) + (start - region->addresses.start);
  }

  void start() {
    process_ = getpid();
    journal::append(Record(Milestone::Started));
  }

  // Before the program's static objects go, and its kernels with them.
  void drain() {
    if (getpid() != process_ || isAbandoned_ || timeline_.drain()) return;
    isAbandoned_ = true;
    reporter_.report(Gap::UnfinishedWork);
  }

  void finish() {
    if (getpid() != process_) return;
    drain();
    // Python does not promise to free the objects that are alive at exit.
    if (!timeline_.hasFault && !isScript()) reportLeaks();
    journal::append(Record(Milestone::Ended));
  }

private:
  void reportLeaks() {
    std::map<uint64_t, Finding> leaks;
    for (const RegionPtr &region : regions_.living()) {
      if (!isAllocatedByProgram(region->origin) || region->isRuntimesOwn) continue;
      Finding &leak = leaks[region->allocatingSite ? region->allocatingSite->place
                                                   : region->allocatedBy.identity()];
      leak.kind = Kind::Leak;
      leak.isFromDriver = region->isFromDriver;
      if (leak.count++ == 0) region->addLocations(leak);
      leak.bytes += region->bytes();
    }
    for (auto &[place, leak] : leaks) {
      leak.help =
          "free each allocation before the last pointer to it is overwritten or the program ends";
      reporter_.report(leak);
    }
  }

  pid_t process_ = 0; // The one that has started the driver. Its forks cannot use that.
  Reporter reporter_;
  Regions regions_;
  KernelAnalyses analyses_;
  Pollers pollers_;
  Timeline timeline_{reporter_, regions_, [this](Task &task) {
                       return std::make_unique<GridChecker>(task, analyses_, pollers_);
                     }};
  CallChecker calls_{timeline_};
  Quarantine quarantine_;
  LaunchSelector selector_;
  std::atomic<uint64_t> firstGuarded_ = UINT64_MAX, endOfGuarded_ = 0;
  bool isAbandoned_ = false;
};

// Never destroyed, as a program may use CUDA until its very end.
Checker &checker() { return immortal<Checker>(); }

void *redirectTransfer(const void *buffer, size_t bytes, bool isWritten) {
  return checker().redirect(buffer, bytes, isWritten);
}

// A library's destructors run after the program's own, which may free memory.
[[gnu::destructor]] void finish() { checker().finish(); }

} // namespace

extern "C" [[gnu::visibility("default")]] driver::Tool *cuweftCreateTool() {
  checker().start();
  std::atexit([] { checker().drain(); });
  return &checker();
}

extern "C" [[gnu::visibility("default")]] void cuweftFollowScript(int signal, int stacks,
                                                                  const char *libraryFolders) {
  followScript(signal, stacks, libraryFolders);
}

extern "C" [[gnu::visibility("default")]] const abi::Tracer cuweftTracer1 = {
    [](void *driver, const char *symbol) { return dlsym(driver, symbol); },
    CallChecker::enterRuntime, [](const char *call) { checker().leaveRuntime(call); }};

} // namespace cuweft::check
