#include "check/host/history.h"

#include "check/host/timeline.h"
#include "support/demangle.h"

#include <fmt/core.h>

namespace cuweft::check {
namespace {

using TaskKind = driver::TaskFacts::Kind;

// Beyond this many, the oldest are forgotten.
constexpr size_t kMostTraces = 256, kMostHostAccesses = 4096;

bool isKernelOfCub(const Task &task) { return task.kernel && task.kernel->isOfCub; }

// Tasks that wait for each other through memory make an order that we cannot follow.
bool waitsFor(const Task &task, const Task &other) {
  return task.kernel && task.kernel->polls && (!other.kernel || other.kernel->hasStrongWrites);
}

// Of the libraries, only MPI works in no stream.
bool isMpi(const Task &task) { return task.facts.kind == TaskKind::Library && !task.facts.stream; }

// MPI waits for cudaMemset and cudaMemcpy, which we cannot tell from their asynchronous forms.
bool mpiAwaits(const Task &task, const Task &other) {
  return isMpi(task) && (other.facts.kind == TaskKind::Copy || other.facts.kind == TaskKind::Fill);
}

std::string_view nounOf(const Task &task) {
  if (isMpi(task)) return "call of MPI";
  if (task.facts.kind == TaskKind::Library) return "library call";
  return task.kernel ? "kernel" : task.facts.kind == TaskKind::Copy ? "copy" : "memset";
}

} // namespace

const SiteFacts *History::Trace::siteAt(uint64_t offset) const {
  for (const auto &[site, hull] : footprint.sites)
    if (hull.contains(offset)) return site;
  return nullptr;
}

uint64_t History::Trace::placeOf(uint64_t offset) const {
  const SiteFacts *site = siteAt(offset);
  return site ? site->place : task->queuedBy.identity();
}

Location History::Trace::locate(uint64_t offset) const {
  const SiteFacts *site = siteAt(offset);
  if (!site)
    return task->queuedBy.at(fmt::format(
        "{} by this {}", footprint.mode == AccessMode::Read ? "read" : "written", nounOf(*task)));
  Location location = site->location;
  location.label = fmt::format("{} in {}", site->noun(), task->kernel->name);
  return location;
}

void History::add(std::shared_ptr<const Task> task, Footprint footprint) {
  Trace trace{std::move(task), std::move(footprint)};
  if (trace.footprint.isEarly) {
    for (const Trace &earlier : traces_)
      if (earlier.task->ticket == trace.task->overlapped) compare(earlier, trace);
    return;
  }
  for (Trace &earlier : traces_) {
    if (earlier.task == trace.task) continue;
    // Whatever would race with the earlier access races with one that follows and covers it.
    if (!earlier.task->isIn(trace.task->clock))
      compare(earlier, trace);
    else if (trace.footprint.mode == AccessMode::Write ||
             trace.footprint.mode == earlier.footprint.mode)
      earlier.footprint.bytes.remove(trace.footprint.bytes);
  }
  for (const HostAccess &access : hostAccesses_) compare(trace, access);
  std::erase_if(traces_, [](const Trace &old) { return old.footprint.bytes.isEmpty(); });
  if (lastForgotten_ && !lastForgotten_->isIn(trace.task->clock))
    reporter_.report(Gap::OldOperations);
  traces_.push_back(std::move(trace));
  if (traces_.size() <= kMostTraces) return;
  lastForgotten_ = traces_.front().task;
  traces_.pop_front();
}

void History::add(HostAccess access, bool isKept) {
  for (const Trace &trace : traces_) compare(trace, access);
  if (isKept) hostAccesses_.push_back(std::move(access));
  if (hostAccesses_.size() <= kMostHostAccesses) return;
  hostAccesses_.pop_front();
  reporter_.report(Gap::OldOperations);
}

bool History::forget(uint64_t ticket, const Clock &clock) {
  std::erase_if(traces_, [&](const Trace &trace) { return trace.task->isIn(clock); });
  std::erase_if(hostAccesses_, [&](const HostAccess &access) { return access.ticket < ticket; });
  return traces_.empty() && hostAccesses_.empty();
}

void History::compare(const Trace &earlier, const Trace &later) const {
  if (earlier.footprint.mode == later.footprint.mode && later.footprint.mode != AccessMode::Write)
    return;
  if (waitsFor(*earlier.task, *later.task) || waitsFor(*later.task, *earlier.task)) return;
  const std::optional<uint64_t> offset = earlier.footprint.bytes.firstCommon(later.footprint.bytes);
  if (!offset) return;
  // A kernel's reads are over once it lets the next start, but its writes may not be visible yet.
  if (later.footprint.isEarly && earlier.footprint.mode == AccessMode::Read &&
      !earlier.siteAt(*offset)->followsTrigger)
    return;

  // The report must not depend on which happened to run first.
  const Trace *first = &earlier, *second = &later;
  if (first->task->ticket > second->task->ticket) std::swap(first, second);
  if (mpiAwaits(*second->task, *first->task)) return;
  if (first->task->facts.kind == TaskKind::Allocate) return reportEarlyUse(*second, *offset);
  const bool isFree = second->task->facts.kind == TaskKind::Free;
  if (first->task->facts.kind == TaskKind::Free) return;
  Finding finding{isFree ? Kind::UseAfterFree : Kind::Race};
  if (!reporter_.isNew(finding.kind, first->placeOf(*offset),
                       isFree ? 0 : second->placeOf(*offset)))
    return;
  if (isFree) {
    finding.message =
        fmt::format("{} is freed in a stream that does not wait for a {} that uses it",
                    region_->describe(), nounOf(*first->task));
    finding.locations = {first->locate(*offset)};
  } else {
    finding.message = fmt::format("a {} and {} {} that nothing orders both touch offset {} of {}",
                                  nounOf(*first->task),
                                  nounOf(*first->task) == nounOf(*second->task) ? "another" : "a",
                                  nounOf(*second->task), *offset, region_->describe());
    finding.locations = {second->locate(*offset), first->locate(*offset)};
  }
  for (const Trace *trace : {first, second})
    if (trace->task->kernel)
      finding.locations.push_back(
          trace->task->queuedBy.at(trace->task->kernel->name + " is launched here"));
  finding.help = later.footprint.isEarly ? "a programmatic dependent launch may overlap the kernel "
                                           "before it: first call cudaGridDependencySynchronize()"
                 : isMpi(*second->task)
                     ? "MPI knows nothing of streams: first wait with cudaStreamSynchronize"
                 : first->task->facts.from.isPageable
                     ? "a copy from pageable memory returns once its data are staged, and a "
                       "non-blocking stream does not wait for it: copy in that stream, or first "
                       "wait with cudaStreamSynchronize(0)"
                     : "put both in one stream, or order the streams with cudaEventRecord and "
                       "cudaStreamWaitEvent";
  finding.isInCub = isKernelOfCub(*first->task) && isKernelOfCub(*second->task);
  finding.isUsualInCub = finding.isInCub && later.footprint.isEarly;
  region_->addLocations(finding);
  reporter_.report(finding);
}

void History::reportEarlyUse(const Trace &use, uint64_t offset) const {
  if (!use.task->movesData() || !reporter_.isNew(Kind::Race, use.placeOf(offset))) return;
  Finding finding{Kind::Race,
                  fmt::format("a {} uses {} in a stream that does not wait for its allocation",
                              nounOf(*use.task), region_->describe()),
                  {use.locate(offset)},
                  "memory from cudaMallocAsync exists only from that point of its stream on: order "
                  "the streams with cudaEventRecord and cudaStreamWaitEvent"};
  region_->addLocations(finding);
  reporter_.report(finding);
}

void History::compare(const Trace &trace, const HostAccess &access) const {
  const Task &task = *trace.task;
  if (task.ticket > access.ticket || task.isIn(access.known) || !task.movesData()) return;
  if (access.callback && access.callback->isIn(task.clock)) return;
  if (task.kernel && (task.kernel->polls || task.kernel->signalsHost)) return;
  if (!access.isWrite && trace.footprint.mode == AccessMode::Read) return;
  if (!PackedBytes({{access.offset, access.offset + 1}}).firstCommon(trace.footprint.bytes)) return;
  if (!reporter_.isNew(Kind::Race, trace.placeOf(access.offset), access.stack.identity())) return;
  Finding finding{
      Kind::Race,
      fmt::format("the host {} offset {} of {} while a {} may still be using it",
                  access.isWrite ? "writes" : "reads", access.offset, region_->describe(),
                  nounOf(task)),
      {access.stack.at(access.isWrite ? "written by the host" : "read by the host"),
       trace.locate(access.offset)},
      "launches and asynchronous copies return at once: first wait with cudaDeviceSynchronize, "
      "cudaStreamSynchronize or cudaEventSynchronize"};
  region_->addLocations(finding);
  reporter_.report(finding);
}

} // namespace cuweft::check
