// What the CPU device and gdb's extension (src/debug/gdb) tell each other. The extension reads and
// writes these records in the stopped program, so every field is a word, in the order that
// device.py repeats.
#pragma once

#include <atomic>
#include <cstdint>

namespace cuweft::cpu {

class DebuggedGrid;
struct DebuggedThread;

// A breakpoint in a kernel. Only the threads that pass its tests are led over it, since each trap
// costs as much as thousands of statements. gdb still evaluates the whole condition.
struct BreakpointFilter {
  // An integer that lies at a slot of the frame record, plus an offset.
  struct Test {
    uint64_t slot, offset, bytes, isSigned;
    int64_t least, most;
  };

  uint64_t from, to; // The code in which a thread arrives at the statement.
  uint64_t isOnceAWarp, testCount;
  Test tests[8];
};

struct DebugSession {
  uint64_t version = 1;

  // From the extension.
  std::atomic<uint64_t> isAttached, stopsAtLaunch, blocksLaunches, hasWatchpoints;
  // While gdb steps this thread, no other stops at a breakpoint, and others run only as it needs.
  std::atomic<DebuggedThread *> stepping;
  // Asks for a stop in this thread, before any other goes on.
  std::atomic<DebuggedThread *> wanted;

  // From the device.
  uint64_t deviceCount, multiprocessors;
  const char *deviceName;
  const struct GridRecord *firstGrid;

  // From the extension. Where the filters do not suffice, it asks for every thread everywhere.
  std::atomic<uint64_t> isUnfiltered, filterCount;
  BreakpointFilter filters[256];
};

// Why the device asks gdb to stop.
enum class DebugEvent : uint64_t { None, Focus, Launch, SteppedOut, Fault };

struct BlockRecord {
  const BlockRecord *next;
  uint64_t multiprocessor;
  const DebuggedThread *threads;
  uint64_t threadBytes;
};

struct GridRecord {
  const GridRecord *next;
  uint64_t id, device, systemThread;
  const char *kernel;
  const BlockRecord *firstBlock;
  DebuggedThread *current;
  DebugEvent event;
  uint64_t stopAddress; // Which the current thread is about to pass. 0 is for here and now.
  uint64_t fault;
};

extern "C" {
[[gnu::visibility("default")]] extern DebugSession cuweftDebugSession;
// Does nothing. The extension has a breakpoint there, and looks at the caller's GridRecord.
[[gnu::visibility("default")]] void cuweftDebugEvent();
}

inline bool isUnderDebugger() { return cuweftDebugSession.isAttached; }

// For `info cuda devices`.
void describeDevicesToDebugger(int count);

// Lists a grid for as long as this lives.
class ListedGrid {
public:
  explicit ListedGrid(GridRecord &record);
  ListedGrid(const ListedGrid &) = delete;
  ~ListedGrid();

private:
  GridRecord &record_;
};

} // namespace cuweft::cpu
