#include "cpu/base/debug_session.h"

#include "cpu/base/identity.h"
#include "cpu/base/worker_pool.h"

#include <mutex>

namespace cuweft::cpu {
namespace {

std::mutex listMutex;

} // namespace

// The extension writes here before any constructor has run.
constinit DebugSession cuweftDebugSession{};

[[gnu::noinline]] void cuweftDebugEvent() { asm volatile("" ::: "memory"); }

void describeDevicesToDebugger(int count) {
  if (!isUnderDebugger()) return;
  static const auto *name = new std::string(deviceName());
  cuweftDebugSession.deviceName = name->c_str();
  cuweftDebugSession.multiprocessors = workerCount();
  cuweftDebugSession.deviceCount = count;
}

ListedGrid::ListedGrid(GridRecord &record) : record_(record) {
  const std::scoped_lock lock(listMutex);
  record.next = cuweftDebugSession.firstGrid;
  std::atomic_signal_fence(std::memory_order_release); // gdb may stop us anywhere.
  cuweftDebugSession.firstGrid = &record;
}

ListedGrid::~ListedGrid() {
  const std::scoped_lock lock(listMutex);
  const GridRecord **link = &cuweftDebugSession.firstGrid;
  while (*link != &record_) link = const_cast<const GridRecord **>(&(*link)->next);
  *link = record_.next;
}

} // namespace cuweft::cpu
