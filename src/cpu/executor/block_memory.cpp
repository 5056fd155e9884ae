#include "cpu/executor/block_memory.h"

#include "abi/kernel.h"
#include "cpu/memory/address_space.h"
#include "platform/valgrind.h"
#include "support/alignment.h"

#include <atomic>
#include <new>
#include <sys/mman.h>

namespace cuweft::cpu {
namespace {

// A multiple of the page size of every system that we run on.
constexpr size_t kGranule = 64 * 1024;

std::atomic<uint64_t> reservedBytes;

} // namespace

bool Reservation::tryReserve(size_t bytes) {
  release();
  place_ = use_ == Use::IndexedByKernels ? takeRemotePlace(bytes) : nullptr;
  void *start = mmap(place_, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) {
    giveRemotePlace(place_, bytes);
    return false;
  }
  reservedBytes += bytes;
  range_ = {static_cast<std::byte *>(start), bytes};
  return true;
}

void Reservation::open(size_t offset, size_t bytes) {
  if (range_.empty() || mprotect(&range_[offset], bytes, PROT_READ | PROT_WRITE))
    throw std::bad_alloc();
}

void Reservation::release() {
  if (range_.empty()) return;
  munmap(range_.data(), range_.size());
  giveRemotePlace(place_, range_.size());
  reservedBytes -= range_.size();
  range_ = {};
}

std::byte *GuardedBuffer::atLeast(size_t bytes) {
  if (bytes == 0) return nullptr;
  // Valgrind takes a switch to a stack within 2 MB for a call or a return.
  static const size_t guard = isUnderValgrind() ? 64 * kGranule : kGranule;
  bytes = roundUp(bytes + 2 * abi::kVectorSlack, kGranule);
  if (bytes > bytes_) {
    bytes_ = 0;
    reservation_.tryReserve(bytes + 2 * guard);
    reservation_.open(guard, bytes);
    bytes_ = bytes;
  }
  return &reservation_.range()[guard + abi::kVectorSlack];
}

std::byte *SharedMemory::prepare(unsigned blocks, uint32_t bytes) {
  constexpr size_t kOpenBytes =
      roundUp(abi::kSharedStart + abi::kMaxSharedBytes + 2 * abi::kVectorSlack, kGranule);
  constexpr size_t kReach = (size_t{1} << 31) + abi::kSharedStride;

  const size_t needed = size_t{blocks} * abi::kSharedStride;
  if (reservation_.range().size() < origin_ + needed) {
    openBlocks_ = 0;
    origin_ = kReach;
    // Where address space is short, only nearer misses are sure to fault.
    const bool hasRoom = reservedBytes + 2 * kReach <= addressSpaceBytes() / 4;
    if (!hasRoom || !reservation_.tryReserve(2 * kReach)) {
      origin_ = kGranule;
      reservation_.tryReserve(origin_ + needed);
    }
  }
  for (; openBlocks_ < blocks; ++openBlocks_)
    reservation_.open(origin_ + size_t{openBlocks_} * abi::kSharedStride, kOpenBytes);
  return &reservation_.range()[origin_ + kOpenBytes - roundUp(bytes, 1024) - abi::kVectorSlack];
}

} // namespace cuweft::cpu
