#include "cpu/memory/address_space.h"

#include "cpu/faults.h"
#include "cpu/memory/capacity.h"
#include "cpu/memory/free_ranges.h"
#include "cpu/memory/view.h"
#include "support/alignment.h"
#include "support/environment.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <mutex>
#include <tuple>

namespace cuweft::cpu {
namespace {

// Linux leaves this part of a 47-bit address space empty, and so does AddressSanitizer.
constexpr uint64_t kArenaStart = uint64_t{3} << 44;
constexpr uint64_t kZoneBytes = uint64_t{1} << 39;
constexpr uint64_t kArenaBytes = 2 * kZoneBytes;

// Offsets are negative, as a positive one would make a stack pointer non-canonical, and its fault
// would have no address. They are large enough to take stack, heap and null to unmapped places.
constexpr int64_t offsetOf(int viewer) {
  return viewer == kHost ? 0 : -(int64_t{1} << 44) - viewer * int64_t{kArenaBytes};
}

constexpr int kUnbacked = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

std::atomic<unsigned> hostExposures;

void *asAddress(uint64_t address) { return reinterpret_cast<void *>(address); }

bool reserveView(int viewer) {
  void *wanted = asAddress(kArenaStart + offsetOf(viewer));
  void *granted = mmap(wanted, kArenaBytes, PROT_NONE, kUnbacked, -1, 0);
  if (granted != wanted && granted != MAP_FAILED) munmap(granted, kArenaBytes);
  return granted == wanted;
}

bool reserveAllViews() {
  int viewer = kHost;
  while (viewer < deviceCount() && reserveView(viewer)) ++viewer;
  if (viewer == deviceCount()) return true;
  while (viewer-- > kHost) munmap(asAddress(kArenaStart + offsetOf(viewer)), kArenaBytes);
  return false;
}

// Runs in a signal handler, so it allocates nothing.
bool explainHostFault(void *address, bool isWrite) {
  const uint64_t offset = reinterpret_cast<uint64_t>(address) - kArenaStart;
  if (offset >= kArenaBytes) return false;
  const char *what = offset < kZoneBytes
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
  madvise(address, bytes, MADV_DONTFORK);
  madvise(address, bytes, MADV_HUGEPAGE);
}

// On a GPU the driver's own memory lies before a program's first allocation, and stencils that read
// a row too early rely on it.
constexpr uint64_t kApronBytes = 2 * kGranuleBytes;

struct Arena {
  Arena() : hasViews(reserveAllViews()) {
    if (hasViews) {
      for (int device = 0; device < deviceCount(); ++device)
        mapOver(asAddress(kArenaStart + offsetOf(device)), kApronBytes, PROT_READ | PROT_WRITE,
                kUnbacked);
      zones[int(AddressRange::Zone::Device)].give(
          {kArenaStart + kApronBytes, kZoneBytes - kApronBytes});
      zones[int(AddressRange::Zone::Host)].give({kArenaStart + kZoneBytes, kZoneBytes});
      onHostFault(explainHostFault);
    } else if (environmentLists("CUWEFT_LOG", "memory")) {
      printMessage("the address space is short, so host and device share one view of memory");
    }
  }

  const bool hasViews;
  std::mutex mutex;
  FreeRanges zones[2];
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
  if (bytes > kZoneBytes || alignment > kZoneBytes) throw std::bad_alloc();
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
}

void unmap(uint64_t pointer, uint64_t bytes) {
  // If this fails, the pages stay until something else is mapped over them.
  for (int viewer = kHost; viewer < endOfViewers(); ++viewer)
    std::ignore = mmap(addressIn(viewer, pointer), bytes, PROT_NONE, kUnbacked | MAP_FIXED, -1, 0);
}

std::byte *addressIn(int viewer, uint64_t pointer) {
  return reinterpret_cast<std::byte *>(pointer + (arena().hasViews ? offsetOf(viewer) : 0));
}

bool isInArena(uint64_t pointer) { return pointer - kArenaStart < kArenaBytes && arena().hasViews; }

HostExposure::HostExposure() { ++hostExposures; }
HostExposure::~HostExposure() { --hostExposures; }

View viewOf(int device) {
  if (!arena().hasViews) return {};
  return {offsetOf(device), hostExposures > 0, kArenaStart, kArenaBytes};
}

} // namespace cuweft::cpu
