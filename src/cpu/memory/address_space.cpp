#include "cpu/memory/address_space.h"

#include "cpu/base/debug_session.h"
#include "cpu/base/faults.h"
#include "cpu/memory/capacity.h"
#include "cpu/memory/free_ranges.h"
#include "cpu/memory/host_pages.h"
#include "cpu/memory/memory_window.h"
#include "cpu/memory/view.h"
#include "platform/machine.h"
#include "platform/mapped_pages.h"
#include "support/alignment.h"
#include "support/environment.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <tuple>

namespace cuweft::cpu {
namespace {

// Linux puts the program and its heap in the sixth eighth of the address space, and libraries and
// stacks in the last. It leaves the third and fourth empty, and so does AddressSanitizer.
struct Layout {
  const int bits = std::clamp(widthOfAddresses(), 39, 47);
  const uint64_t eighth = uint64_t{1} << (bits - 3);
  const uint64_t arenaStart = 3 * eighth;
  const uint64_t arenaBytes = std::min(eighth / 2, uint64_t{1} << 40);
  const uint64_t zoneBytes = arenaBytes / 2;
};

const Layout &layout() {
  static const Layout instance;
  return instance;
}

// Offsets are negative, as a positive one would make a stack pointer non-canonical, and its fault
// would have no address. They are large enough to take stack, heap and null to unmapped places.
int64_t offsetOf(int viewer) {
  return viewer == kHost ? 0 : -int64_t(layout().eighth + viewer * layout().arenaBytes);
}

constexpr int kUnbacked = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

void *asAddress(uint64_t address) { return reinterpret_cast<void *>(address); }

bool reserveView(int viewer) {
  void *wanted = asAddress(layout().arenaStart + offsetOf(viewer));
  void *granted = mmap(wanted, layout().arenaBytes, PROT_NONE, kUnbacked, -1, 0);
  if (granted != wanted && granted != MAP_FAILED) munmap(granted, layout().arenaBytes);
  return granted == wanted;
}

bool reserveAllViews() {
  int viewer = kHost;
  while (viewer < deviceCount() && reserveView(viewer)) ++viewer;
  if (viewer == deviceCount()) return true;
  while (viewer-- > kHost)
    munmap(asAddress(layout().arenaStart + offsetOf(viewer)), layout().arenaBytes);
  return false;
}

// Runs in a signal handler, so it allocates nothing.
bool explainHostFault(void *address, bool isWrite) {
  const uint64_t offset = reinterpret_cast<uint64_t>(address) - layout().arenaStart;
  if (offset >= layout().arenaBytes) return false;
  const char *what = offset < layout().zoneBytes
                         ? "is device memory: only kernels can use it. Copy it with cudaMemcpy, or "
                           "allocate it with cudaMallocManaged"
                         : "is pinned or managed memory that has been freed, or lies beyond it";
  char line[256];
  const char *end = fmt::format_to_n(line, sizeof line, "cuweft: host code {} {}, which {}\n",
                                     isWrite ? "wrote to" : "read from", address, what)
                        .out;
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, line, end - line);
  return false;
}

void mapOver(void *address, uint64_t bytes, int protection, int flags, int descriptor = -1) {
  if (mmap(address, bytes, protection, flags | MAP_FIXED, descriptor, 0) == MAP_FAILED)
    throw std::bad_alloc();
  // A forked child cannot use CUDA, and its writes to shared pages would reach the parent.
  keepFromChildren(address, bytes);
  preferHugePages(address, bytes);
}

// On a GPU the driver's own memory lies before a program's first allocation, and stencils that read
// a row too early rely on it.
constexpr uint64_t kGuardBytes = 2 * kGranuleBytes;

struct Arena {
  Arena() : hasViews(reserveAllViews()) {
    if (hasViews) {
      for (int device = 0; device < deviceCount(); ++device)
        mapOver(asAddress(layout().arenaStart + offsetOf(device)), kGuardBytes,
                PROT_READ | PROT_WRITE, kUnbacked);
      zones[int(AddressRange::Zone::Device)].give(
          {layout().arenaStart + kGuardBytes, layout().zoneBytes - kGuardBytes});
      zones[int(AddressRange::Zone::Host)].give(
          {layout().arenaStart + layout().zoneBytes, layout().zoneBytes});
      const uint64_t end = layout().arenaStart + layout().arenaBytes;
      remotePlaces.give({end, 4 * layout().eighth - end});
      onHostFault(explainHostFault);
    } else {
      printHint(
          "there is too little address space to keep the host's memory and the device's apart, "
          "so a kernel that uses a host pointer, or host code that uses a device pointer, will "
          "not fail as it does on a GPU");
    }
  }

  const bool hasViews;
  std::mutex mutex;
  FreeRanges zones[2], remotePlaces;
};

// Never destroyed: programs free memory in their static destructors.
Arena &arena() {
  static Arena &instance = *new Arena;
  return instance;
}

uint64_t reserveAnywhere(uint64_t bytes, uint64_t alignment) {
  void *granted = mmap(nullptr, bytes + alignment, PROT_NONE, kUnbacked, -1, 0);
  if (granted == MAP_FAILED) throw std::bad_alloc();
  const uint64_t start = roundUp(reinterpret_cast<uint64_t>(granted), alignment);
  const uint64_t before = start - reinterpret_cast<uint64_t>(granted);
  if (before) munmap(granted, before);
  munmap(asAddress(start + bytes), alignment - before);
  return start;
}

// One past the last viewer that has a view of its own.
int endOfViewers() { return arena().hasViews ? deviceCount() : kHost + 1; }

} // namespace

AddressRange::AddressRange(Zone zone, uint64_t bytes, uint64_t alignment, uint64_t wanted)
    : zone_(zone), bytes_(roundUp(bytes, kGranuleBytes)) {
  if (bytes > layout().zoneBytes || alignment > layout().zoneBytes) throw std::bad_alloc();
  if (!arena().hasViews) {
    start_ = reserveAnywhere(bytes_, alignment);
    return;
  }
  const std::lock_guard lock(arena().mutex);
  FreeRanges &free = arena().zones[int(zone)];
  const bool getsWish = wanted % alignment == 0 && free.takeAt({wanted, bytes_});
  const std::optional<uint64_t> start = getsWish ? wanted : free.take(bytes_, alignment);
  if (!start) throw std::bad_alloc();
  start_ = *start;
}

AddressRange::~AddressRange() {
  if (!arena().hasViews) {
    munmap(asAddress(start_), bytes_);
    return;
  }
  unmap(start_, bytes_);
  const std::lock_guard lock(arena().mutex);
  arena().zones[int(zone_)].give({start_, bytes_});
}

void mapPrivate(uint64_t pointer, uint64_t bytes, int device) {
  if (isUnderDebugger()) {
    mapShared(pointer, bytes, SharedPages(bytes));
    return setAccess(pointer, bytes, device, Access::ReadWrite);
  }
  mapOver(addressIn(device, pointer), bytes, PROT_READ | PROT_WRITE, kUnbacked);
}

void mapShared(uint64_t pointer, uint64_t bytes, const SharedPages &pages) {
  for (int viewer = kHost; viewer < endOfViewers(); ++viewer)
    mapOver(addressIn(viewer, pointer), bytes, PROT_NONE, MAP_SHARED, pages.descriptor());
}

void setAccess(uint64_t pointer, uint64_t bytes, int viewer, Access access) {
  if (!arena().hasViews) {
    // The one view must go on serving whoever else has access.
    if (access == Access::None) return;
    access = Access::ReadWrite;
  }
  constexpr int kProtections[] = {PROT_NONE, PROT_READ, PROT_READ | PROT_WRITE};
  if (mprotect(addressIn(viewer, pointer), bytes, kProtections[int(access)]))
    throw std::bad_alloc();
  MemoryWindow::noteAccess(pointer, bytes, viewer, access);
}

void unmap(uint64_t pointer, uint64_t bytes) {
  MemoryWindow::noteUnmapped(pointer, bytes);
  // If this fails, the pages stay until something else is mapped over them.
  for (int viewer = kHost; viewer < endOfViewers(); ++viewer)
    std::ignore = mmap(addressIn(viewer, pointer), bytes, PROT_NONE, kUnbacked | MAP_FIXED, -1, 0);
}

std::byte *addressIn(int viewer, uint64_t pointer) {
  return reinterpret_cast<std::byte *>(pointer + (arena().hasViews ? offsetOf(viewer) : 0));
}

bool isInArena(uint64_t pointer) {
  return pointer - layout().arenaStart < layout().arenaBytes && arena().hasViews;
}

bool hasSeparateViews() { return arena().hasViews; }

int addressBits() { return layout().bits; }

uint64_t addressSpaceBytes() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  return std::min<uint64_t>(limit.rlim_cur, 8 * layout().eighth);
}

void *takeRemotePlace(uint64_t bytes) {
  const std::lock_guard lock(arena().mutex);
  return asAddress(arena().remotePlaces.take(bytes, 1).value_or(0));
}

void giveRemotePlace(void *place, uint64_t bytes) {
  const std::lock_guard lock(arena().mutex);
  if (place) arena().remotePlaces.give({reinterpret_cast<uint64_t>(place), bytes});
}

View viewOf(int device) {
  if (!arena().hasViews) return {};
  return {offsetOf(device), hostPageTable(), layout().arenaStart, layout().arenaBytes};
}

} // namespace cuweft::cpu
