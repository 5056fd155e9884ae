#include "cpu/memory/memory_window.h"

#include "cpu/base/debug_session.h"
#include "cpu/memory/capacity.h"

#include <array>
#include <map>
#include <mutex>
#include <sys/mman.h>

namespace cuweft::cpu {
namespace {

struct Mapping {
  uint64_t bytes = 0;
  Access host = Access::None;
  std::array<Access, kMaxDevices> devices{};
};

struct Mappings {
  std::mutex mutex;
  std::map<uint64_t, Mapping> byPointer;
  unsigned windows = 0;

  void protect(uint64_t pointer, const Mapping &mapping) const {
    if (mapping.host != Access::None) return;
    mprotect(addressIn(kHost, pointer), mapping.bytes,
             windows ? PROT_READ | PROT_WRITE : PROT_NONE);
  }

  void countWindow(int change) {
    const std::scoped_lock lock(mutex);
    windows += change;
    for (const auto &[pointer, mapping] : byPointer) protect(pointer, mapping);
  }
};

// Never destroyed: programs free memory in their static destructors.
Mappings &mappings() {
  static auto *all = new Mappings;
  return *all;
}

} // namespace

MemoryWindow::MemoryWindow() { mappings().countWindow(1); }
MemoryWindow::~MemoryWindow() { mappings().countWindow(-1); }

bool MemoryWindow::admits(uint64_t pointer, int device) const {
  const std::scoped_lock lock(mappings().mutex);
  const auto after = mappings().byPointer.upper_bound(pointer);
  if (after == mappings().byPointer.begin()) return false;
  const auto &[start, mapping] = *std::prev(after);
  return pointer - start < mapping.bytes && mapping.devices[device] == Access::ReadWrite &&
         mapping.host != Access::Read;
}

void MemoryWindow::noteAccess(uint64_t pointer, uint64_t bytes, int viewer, Access access) {
  if (!isUnderDebugger() || !isInArena(pointer)) return;
  const std::scoped_lock lock(mappings().mutex);
  Mapping &mapping = mappings().byPointer[pointer];
  mapping.bytes = bytes;
  (viewer == kHost ? mapping.host : mapping.devices[viewer]) = access;
  mappings().protect(pointer, mapping);
}

void MemoryWindow::noteUnmapped(uint64_t pointer, uint64_t bytes) {
  if (!isUnderDebugger()) return;
  const std::scoped_lock lock(mappings().mutex);
  auto &all = mappings().byPointer;
  all.erase(all.lower_bound(pointer), all.lower_bound(pointer + bytes));
}

} // namespace cuweft::cpu
