#include "cpu/debug/debugged_grid.h"

#include "cpu/base/device_model.h"
#include "cpu/debug/debugger.h"
#include "platform/threads.h"
#include "ptx/header.h"
#include "support/alignment.h"
#include "support/demangle.h"
#include "support/environment.h"

#include <algorithm>
#include <mutex>
#include <set>
#include <unistd.h>
#include <utility>

namespace cuweft::cpu {

using abi::Resume;
using State = DebuggedThread::State;

namespace {

bool isForDebugging(std::string_view text) {
  ptx::Lexer lexer(text);
  ptx::parseVersion(lexer);
  return ptx::parseTarget(lexer).isForDebugging;
}

// As many as the multiprocessors of a GPU would hold, so that the focus can move between them, up
// to a number whose stacks stay small.
size_t residentClusters(const Launch &launch) {
  constexpr uint64_t kMostMultiprocessors = 4;
  const uint64_t blocks = std::min<uint64_t>(workerCount(), kMostMultiprocessors) *
                          Occupancy(launch.block.volume()).blocks();
  return divideRoundingUp(blocks, launch.cluster.value_or(abi::Dim3{}).volume());
}

} // namespace

std::unique_ptr<GridObserver> debuggerFor(const Launch &launch) {
  if (!isUnderDebugger()) return nullptr;
  const Kernel &kernel = *launch.kernel;
  if (isForDebugging(kernel.program->ptx())) return std::make_unique<DebuggedGrid>(launch);
  static std::mutex mutex;
  static auto *named = new std::set<std::string>;
  if (const std::scoped_lock lock(mutex); named->insert(kernel.name).second)
    printMessage(kernelName(kernel.name) + " has no debug information, so the debugger cannot "
                                           "stop in it; build it with -g -G");
  return nullptr;
}

DebuggedGrid::DebuggedGrid(const Launch &launch)
    : launch_(launch), record_{.device = uint64_t(launch.device),
                               .systemThread = systemThreadId(),
                               .kernel = launch.kernel->name.c_str()} {
  if (cuweftDebugSession.stopsAtLaunch) due_ = DebugEvent::Launch;
}

DebuggedGrid::~DebuggedGrid() {
  if (steppingThread()) cuweftDebugSession.stepping = nullptr;
  if (ours(cuweftDebugSession.wanted)) cuweftDebugSession.wanted = nullptr;
}

void DebuggedGrid::adopt(Grid &grid) {
  entry_ = reinterpret_cast<abi::ThreadsEntry *>(grid.code.entry);
  view_ = grid.view;
  record_.id = grid.id;
  listed_.emplace(record_);
  // For the blocks' own memory. DebuggedBlock::resolve admits no more than that.
  grid.view.reachesHost = true;
  grid.timeLimit.reset();
  grid.mostWorkers = 1;
  grid.fewestResidentClusters = residentClusters(launch_);
}

LaneRunner &DebuggedGrid::addBlock(abi::BlockContext &context, Scheduler &scheduler) {
  // Descriptions of variables go by their indexes in the module.
  context.symbols = launch_.kernel->program->symbolAddresses().data();
  // The one worker stands for all multiprocessors.
  context.values[size_t(abi::BlockValue::Multiprocessor)] =
      blocks_.size() / launch_.cluster.value_or(abi::Dim3{}).volume() % workerCount();
  const BlockRecord **link = blocks_.empty() ? &record_.firstBlock : &blocks_.back().record.next;
  DebuggedBlock &block = blocks_.emplace_back(*this, context, scheduler);
  *link = &block.record;
  return block;
}

DebuggedThread *DebuggedGrid::ours(DebuggedThread *thread) const {
  if (!thread) return nullptr;
  // Another grid's thread may be gone by now, so it is not looked at.
  const size_t count = launch_.block.volume();
  const bool isOurs = std::ranges::any_of(blocks_, [&](const DebuggedBlock &block) {
    return uintptr_t(thread) - uintptr_t(block.record.threads) < count * sizeof *thread;
  });
  return isOurs ? thread : nullptr;
}

// A watchpoint is on the pointer, so the kernel has to use that very address.
void *DebuggedGrid::resolveGlobal(uint64_t address) {
  if (cuweftDebugSession.hasWatchpoints) {
    openMemory();
    if (window_->admits(address, launch_.device)) return reinterpret_cast<void *>(address);
  }
  return view_.resolve(address);
}

void DebuggedGrid::openMemory() {
  if (!window_) window_.emplace();
}

void DebuggedGrid::enter(DebuggedThread &thread, Resume how) {
  record_.current = &thread;
  thread.resume = how;
  isOnFiber_ = true;
  thread.fiber.resume();
  isOnFiber_ = false;
}

void DebuggedGrid::resume(DebuggedThread &thread, Resume how) {
  enter(thread, how);
  if (cuweftDebugSession.wanted) showWanted();
  if (record_.fault) raiseFault(abi::Fault(record_.fault));
}

void DebuggedGrid::announce(DebuggedThread &thread) {
  openMemory();
  thread.place.isAnnounced = true;
  somebodyPolls = false;
  resume(thread, Resume::Announce);
}

void DebuggedGrid::askToStop(DebugEvent event, uint64_t address) {
  openMemory();
  record_.event = event;
  record_.stopAddress = address;
  cuweftDebugEvent();
}

void DebuggedGrid::show(DebuggedThread &thread, DebugEvent event) {
  somebodyPolls = false;
  // Such a thread stops by itself: it faults again.
  if (thread.state == State::Faulted && !thread.isAt(abi::Pause::Fault))
    return enter(thread, Resume::Again);
  // The first call of a statement's pause lies outside the statement's scope.
  if (thread.address == thread.place.arrival) enter(thread, Resume::Again);
  thread.place.isShown = true;
  record_.current = &thread;
  askToStop(event, thread.address);
  enter(thread, Resume::Again);
}

void DebuggedGrid::showWanted() {
  while (DebuggedThread *thread = ours(cuweftDebugSession.wanted)) {
    cuweftDebugSession.wanted = nullptr;
    // It may have ended while the system thread came here.
    show(thread->state == State::Exited ? *record_.current : *thread, DebugEvent::Focus);
  }
}

bool DebuggedGrid::showIfDue(DebuggedThread &thread) {
  if (due_ == DebugEvent::None || cuweftDebugSession.stepping) return false;
  thread.place.isAnnounced = true;
  show(thread, std::exchange(due_, DebugEvent::None));
  showWanted();
  return true;
}

void DebuggedGrid::retire(DebuggedThread &thread) {
  thread.state = State::Exited;
  if (&thread != cuweftDebugSession.stepping) return;
  cuweftDebugSession.stepping = nullptr;
  due_ = DebugEvent::SteppedOut;
}

void DebuggedGrid::fail(DebuggedThread &thread, abi::Fault fault) {
  record_.fault = uint64_t(fault);
  if (thread.isAt(abi::Pause::Fault)) thread.state = State::Faulted;
  show(thread, DebugEvent::Fault);
  showWanted();
  raiseFault(fault);
}

// Lets other threads be shown, if the user has asked for one. Returns when this one's turn has
// come.
bool DebuggedGrid::holdFaultedThread(abi::Fault fault) {
  DebuggedThread &thread = *record_.current;
  record_.fault = uint64_t(fault);
  thread.state = State::Faulted;
  if (!ours(cuweftDebugSession.wanted)) return false;
  thread.fiber.suspend();
  return true;
}

// gdb has stopped at the signal already.
bool DebuggedGrid::retriesAccess() {
  return isOnFiber_ && holdFaultedThread(abi::Fault::IllegalAddress);
}

// For the faults that a service or the scheduler finds.
void DebuggedGrid::beforeEnd(abi::Fault fault) {
  if (record_.fault) return;
  record_.fault = uint64_t(fault);
  if (isOnFiber_) {
    do askToStop(DebugEvent::Fault, 0);
    while (holdFaultedThread(fault));
    return;
  }
  for (DebuggedThread &thread : record_.current->block->threads())
    if (thread.state != State::Exited) fail(thread, fault);
}

} // namespace cuweft::cpu
