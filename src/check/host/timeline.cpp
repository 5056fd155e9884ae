#include "check/host/timeline.h"

#include "check/host/kept_buffers.h"

#include <fmt/core.h>

#include <chrono>
#include <cstring>
#include <thread>
#include <utility>

namespace cuweft::check {
namespace {

using driver::TaskFacts;
using TaskKind = TaskFacts::Kind;

thread_local Task *running = nullptr;
thread_local bool awaitsStagedCopy = false;

// The task whose own work this thread's calls are, if they are not the host's.
Task *parentTask() { return running && running->facts.kind == TaskKind::Other ? running : nullptr; }

// One end of a copy or a fill.
struct End {
  End(const Regions &regions, const TaskFacts &task, const TaskFacts::Box &box)
      : task(task), box(box),
        region(box.start && !box.isPageable ? regions.holding(box.start) : nullptr),
        shadow(region ? region->shadow() : nullptr) {}

  uint64_t rowCount() const { return task.rows * task.slices; }
  Range row(uint64_t index) const {
    const uint64_t start = box.start - region->addresses.start +
                           index / task.rows * box.slicePitch + index % task.rows * box.rowPitch;
    // A copy may run on into the next piece of mapped memory.
    return {std::min(start, region->bytes()), std::min(start + task.rowBytes, region->bytes())};
  }
  Ranges ranges() const {
    Ranges all;
    for (uint64_t index = 0; index < rowCount(); ++index)
      if (const Range next = row(index); !all.empty() && all.back().end >= next.start)
        all.back().cover(next);
      else
        all.push_back(next);
    return all;
  }
  bool tracksWrites() const { return shadow && !shadow->isAllWritten(); }

  const TaskFacts &task;
  const TaskFacts::Box &box;
  const RegionPtr region;
  const std::shared_ptr<Shadow> shadow;
};

TaskFacts rowsOf(const abi::Region &operand) {
  return {.to = {operand.start, operand.pitch}, .rowBytes = operand.rowBytes, .rows = operand.rows};
}

// What is unwritten stays so in a copy.
void markWritten(const End &to, const End &from) {
  for (uint64_t index = 0; index < to.rowCount(); ++index) {
    const Range row = to.row(index);
    if (!from.tracksWrites()) {
      to.shadow->written.add(row);
      continue;
    }
    const Range source = from.row(index);
    for (const auto [start, end] : from.shadow->written.rangesWithin(source))
      to.shadow->written.add(
          {row.start + start - source.start, std::min(row.end, row.start + end - source.start)});
  }
  to.shadow->review();
}

// `deed` is what happens to the bytes.
void checkIsWritten(Reporter &reporter, const End &from, const HostStack &stack,
                    std::string_view deed) {
  constexpr uint64_t kLongestPadding = 63;
  for (const Range row : from.ranges())
    for (const Range gap : without({row}, from.shadow->written.rangesWithin(row))) {
      const bool isAllOfIt = gap.contains(Range{0, from.region->bytes()});
      if (gap.end - gap.start <= kLongestPadding && !isAllOfIt) continue;
      if (!reporter.isNew(Kind::Uninitialized, stack.identity())) return;
      Finding finding{
          Kind::Uninitialized,
          fmt::format("{} {} that nothing has written, from offset {} of {}", deed,
                      counted(gap.end - gap.start, "byte"), gap.start, from.region->describe()),
          {stack.at("called here")},
          "check that the kernel ran and that its grid covers the array, or use only the part "
          "that it writes"};
      from.region->addLocations(finding);
      return reporter.report(finding);
    }
}

} // namespace

Task::Task(Timeline &timeline, const TaskFacts &facts,
           std::span<const std::shared_ptr<TaskObserver>> after)
    : timeline(timeline), facts(facts), ticket(timeline.regions.nextTicket()),
      queuedBy(facts.kind == TaskKind::Marker ? HostStack() : HostStack::capture()) {
  for (const auto &task : after) after_.push_back(std::static_pointer_cast<Task>(task));
  for (const std::shared_ptr<Task> &task : after_)
    if (facts.mayStartEarly && task->facts.launch && task->facts.stream == facts.stream)
      overlapped = task->ticket;
  if (facts.kind == TaskKind::Copy || facts.kind == TaskKind::Fill) checkEndsAreLive();
}

// A call checks its pointers, but a graph keeps those that it was built with.
void Task::checkEndsAreLive() const {
  for (const TaskFacts::Box *box : {&facts.from, &facts.to}) {
    if (box->keeper) checkBufferIsLive(timeline.reporter, *box, queuedBy);
    const RegionPtr region =
        box->start && !box->isPageable ? timeline.regions.holding(box->start) : nullptr;
    if (!region || !region->isFreedFor(ticket) || region->origin == driver::MemoryOrigin::Graph ||
        !timeline.reporter.isNew(Kind::UseAfterFree, queuedBy.identity()))
      continue;
    Finding finding{.locations = {queuedBy.at("launched here")}};
    explainStrayAccess(finding, region.get(), ticket, {box->start, box->start + facts.rowBytes},
                       box == &facts.from ? "the source of a graph's copy" : "what a graph writes");
    finding.help = kHelpForGraphs;
    timeline.reporter.report(finding);
  }
}

void Task::setComputing(bool isComputing) {
  timeline.computingKernels_ += isComputing - std::exchange(isComputing_, isComputing);
}

// Any chain will do whose last task is in this one's past. Trying all would take too long.
void Task::joinChain(size_t preferred) {
  constexpr size_t kMostProbes = 16;
  std::vector<uint64_t> &lengths = timeline.chainLengths_;
  size_t &probed = timeline.lastProbedChain_;
  chain_ = preferred;
  for (size_t probes = 0; chain_ < lengths.size() && clock[chain_] != lengths[chain_]; ++probes)
    chain_ = probes < kMostProbes ? probed = (probed + 1) % lengths.size() : lengths.size();
  if (chain_ == lengths.size()) lengths.push_back(0);
  position_ = ++lengths[chain_];
  clock.raise(chain_, position_);
}

void Task::setBusy(bool isBusy) { timeline.busyTasks += isBusy - std::exchange(isBusy_, isBusy); }

void Task::begin() {
  outer_ = std::exchange(running, this);
  setBusy(facts.kind != TaskKind::Other);
  if (facts.library && !timeline.hasFault && !timeline.hasFailedCall) startLibraryWork();
  setComputing(facts.kind == TaskKind::Kernel || facts.kind == TaskKind::Library);
  const std::scoped_lock lock(timeline.mutex_);
  const size_t preferred = after_.empty() ? 0 : after_[0]->chain_;
  for (const std::shared_ptr<Task> &task : std::exchange(after_, {})) clock.join(task->clock);
  before_ = clock;
  joinChain(preferred);
  // A callback is host code, and can tell the other threads.
  if (facts.kind == TaskKind::HostCall) timeline.hostLearns(clock);
}

void Task::end() {
  if (facts.to.start && !timeline.hasFault) transfer();
  if (facts.library && !timeline.hasFault) finishLibraryWork();
  running = outer_;
  setComputing(false);
  setBusy(false);
  const std::scoped_lock lock(timeline.mutex_);
  // It may have waited for a value that any task wrote, or have written one that the host polls.
  if (facts.kind == TaskKind::Other) {
    clock.join(timeline.ended_);
    timeline.hostLearns(clock);
  }
  timeline.ended_.join(clock);
  timeline.unended_.erase(ticket);
  for (auto &retired = timeline.retired_;
       !retired.empty() && retired.begin()->first < timeline.oldestTicket();
       retired.erase(retired.begin()))
    retired.begin()->second->dropShadow();
}

void Task::transfer() {
  const End to(timeline.regions, facts, facts.to), from(timeline.regions, facts, facts.from);
  if (facts.kind == TaskKind::Free && to.region && to.region->origin != driver::MemoryOrigin::Graph)
    timeline.retire(ticket, to.region);
  if (from.tracksWrites())
    for (const Range row : from.ranges()) from.region->noticeHostWrites(*from.shadow, row);
  if (movesData() && to.tracksWrites()) markWritten(to, from);
  if (facts.to.isOnHost && from.tracksWrites() && !timeline.hasFailedCall)
    checkIsWritten(timeline.reporter, from, queuedBy, "a copy brings the host");
  if (from.region) touched(from.region, {AccessMode::Read, PackedBytes(from.ranges())});
  if (to.region) touched(to.region, {AccessMode::Write, PackedBytes(to.ranges())});
}

// Before it runs, since a routine may write where it has read.
void Task::startLibraryWork() {
  for (const abi::Region &operand : facts.library->regions) {
    if (operand.use == abi::Region::Use::Write || operand.isPartial || operand.mayBeUnwritten)
      continue;
    const TaskFacts rows = rowsOf(operand);
    const End end(timeline.regions, rows, rows.to);
    if (operand.isEmpty() || !end.tracksWrites()) continue;
    for (const Range row : end.ranges()) end.region->noticeHostWrites(*end.shadow, row);
    checkIsWritten(timeline.reporter, end, queuedBy, facts.library->name + " reads");
  }
}

void Task::finishLibraryWork() {
  for (const abi::Region &operand : facts.library->regions) {
    const TaskFacts rows = rowsOf(operand);
    const End end(timeline.regions, rows, rows.to), nowhere(timeline.regions, rows, rows.from);
    if (operand.isEmpty() || !end.region) continue;
    const bool writes = operand.use != abi::Region::Use::Read;
    if (writes && end.tracksWrites()) markWritten(end, nowhere);
    if (!operand.isPartial)
      touched(end.region,
              {writes ? AccessMode::Write : AccessMode::Read, PackedBytes(end.ranges())});
  }
}

bool isInLibraryWork() { return running && running->facts.library; }

std::unique_ptr<cpu::GridObserver> Task::observeGrid() { return timeline.makeObserver_(*this); }

void Task::startGrid(const KernelFacts &started) {
  setBusy(false);
  const std::scoped_lock lock(timeline.mutex_);
  kernel = &started;
  setComputing(!started.polls);
  if (!started.signalsHost) return;
  // A host that sees the signal knows that all before this kernel has ended.
  timeline.hostLearns(before_);
}

void Task::touched(const RegionPtr &region, Footprint footprint) {
  const std::scoped_lock lock(timeline.mutex_);
  timeline.historyOf(region).add(shared_from_this(), std::move(footprint));
}

// The host can queue and touch nothing while its only thread waits.
bool Task::isUnrivalled() const {
  const std::scoped_lock lock(timeline.mutex_);
  const bool followsAll =
      !overlapped && timeline.oldestTicket() == ticket && clock.includes(timeline.ended_);
  return followsAll && timeline.lastOverlap_ <= ticket && timeline.lastAwaited_ >= ticket &&
         timeline.isOnlyThread_();
}

void Task::awaiting(bool (*isOnlyThread)()) {
  if (parentTask()) return;
  ++timeline.waitingThreads;
  const std::scoped_lock lock(timeline.mutex_);
  timeline.lastAwaited_ = ticket;
  timeline.isOnlyThread_ = isOnlyThread;
}

bool Task::awaited() {
  const std::scoped_lock lock(timeline.mutex_);
  if (Task *parent = parentTask()) return parent->clock.join(clock), true;
  --timeline.waitingThreads;
  const bool isOnlyStaged = facts.from.isPageable && std::exchange(awaitsStagedCopy, false);
  timeline.hostLearns(isOnlyStaged ? before_ : clock);
  return !isOnlyStaged;
}

void Timeline::expectStagedCopy() { awaitsStagedCopy = true; }

bool Timeline::drain() {
  using namespace std::chrono_literals;
  // A kernel that polls may be waiting for the host, and one that computes may never end either.
  constexpr auto kStep = 1ms, kPatience = 2000ms, kPatienceWithWork = 60000ms;
  size_t left = 0;
  for (auto idle = 0ms, waited = 0ms; idle < kPatience && waited < kPatienceWithWork;) {
    {
      const std::scoped_lock lock(mutex_);
      if (unended_.empty()) return true;
      if (running) return false; // A host function has called exit().
      if (std::exchange(left, unended_.size()) != left) idle = waited = 0ms;
    }
    std::this_thread::sleep_for(kStep);
    waited += kStep;
    idle = computingKernels_ ? 0ms : idle + kStep;
  }
  return false;
}

std::shared_ptr<Task>
Timeline::queue(const TaskFacts &facts,
                std::span<const std::shared_ptr<driver::TaskObserver>> after) {
  const std::scoped_lock lock(mutex_);
  auto task = std::make_shared<Task>(*this, facts, after);
  task->clock = parentTask() ? parentTask()->clock : host_;
  const auto isLast = [&](const auto &other) {
    return static_cast<const Task &>(*other).ticket == lastQueued_;
  };
  if (task->overlapped || std::ranges::none_of(after, isLast)) lastOverlap_ = task->ticket;
  lastQueued_ = task->ticket;
  unended_[task->ticket] = task->clock;
  guardMemoryOf(task);
  return task;
}

// What a kernel touches is known only afterwards, so all is guarded that it has been given.
void Timeline::guardMemoryOf(const std::shared_ptr<Task> &task) {
  const TaskFacts &facts = task->facts;
  const auto guard = [&](uint64_t pointer, uint64_t bytes, bool isWritten) {
    const RegionPtr region = pointer ? regions.holding(pointer) : nullptr;
    if (region && region->hasHostView() && region->freedAt == Region::kNever &&
        !guard_.claim({task, facts.stream,
                       bytes ? Range{pointer, pointer + bytes} : region->addresses, isWritten}))
      reporter.report(Gap::OldBuffers);
  };
  if (facts.launch) {
    for (const RegionPtr &region : regions.hostViewsReachedFrom(facts.launch->parameters))
      guard(region->addresses.start, 0, true);
    const cpu::Program &program = *facts.launch->kernel->program;
    regions.nameVariablesOf(program);
    for (const cpu::Variable &variable : program.variables()) guard(variable.address, 0, true);
  } else if (facts.library) {
    for (const abi::Region &operand : facts.library->regions)
      if (!operand.isEmpty())
        guard(operand.start, (operand.rows - 1) * operand.pitch + operand.rowBytes,
              operand.use != abi::Region::Use::Read);
  } else if (facts.rowBytes && task->movesData()) {
    for (const TaskFacts::Box *box : {&facts.from, &facts.to})
      guard(box->start,
            (facts.slices - 1) * box->slicePitch + (facts.rows - 1) * box->rowPitch +
                facts.rowBytes,
            box == &facts.to);
  }
}

bool Timeline::hostTouches(const RegionPtr &region, uint64_t address, bool isWrite) {
  const HostStack stack = HostStack::captureInterrupted();
  const std::scoped_lock lock(mutex_);
  addHostAccess(region, address, isWrite, stack);
  return guard_.letThrough(address, isWrite);
}

void Timeline::systemTouches(const RegionPtr &region, uint64_t address, bool isWrite) {
  const std::scoped_lock lock(mutex_);
  if (guard_.isClaimed(address)) addHostAccess(region, address, isWrite, HostStack::capture());
}

void Timeline::addHostAccess(const RegionPtr &region, uint64_t address, bool isWrite,
                             const HostStack &stack) {
  const bool isInCallback = running && running->facts.kind == TaskKind::HostCall;
  lastOverlap_ = regions.nextTicket();
  historyOf(region).add({address - region->addresses.start, isWrite, lastOverlap_, host_, stack,
                         isInCallback ? running->shared_from_this() : nullptr},
                        !unended_.empty());
}

void Timeline::forget(const Region &region) {
  const std::scoped_lock lock(mutex_);
  guard_.withdraw([&](const PageGuard::Claim &claim) {
    return region.addresses.contains(claim.addresses.start);
  });
}

void Timeline::retire(uint64_t ticket, const RegionPtr &region) {
  const std::scoped_lock lock(mutex_);
  retired_[ticket] = region;
}

uint64_t Timeline::oldestTicket() const {
  return unended_.empty() ? UINT64_MAX : unended_.begin()->first;
}

History &Timeline::historyOf(const RegionPtr &region) {
  return histories_.try_emplace(region.get(), reporter, region).first->second;
}

void Timeline::hostLearns(const Clock &clock) {
  host_.join(clock);
  guard_.withdraw([&](const PageGuard::Claim &claim) { return claim.task->isIn(host_); });
  const uint64_t oldest = oldestTicket();
  const Clock &past = unended_.empty() ? host_ : unended_.begin()->second;
  for (auto entry = histories_.begin(); entry != histories_.end();)
    entry = entry->second.forget(oldest, past) ? histories_.erase(entry) : std::next(entry);
}

} // namespace cuweft::check
