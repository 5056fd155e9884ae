#include "cpu/executor/block_memory.h"

#include "abi/kernel.h"
#include "cpu/memory/address_space.h"
#include "platform/mapped_pages.h"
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

void Reservation::close(size_t offset, size_t bytes) {
  if (mprotect(&range_[offset], bytes, PROT_NONE)) throw std::bad_alloc();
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

void SharedMemory::reserve(unsigned blocks) {
  constexpr size_t kReach = (size_t{1} << 31) + 2 * abi::kSharedStride;
  const size_t alignment = placement_ == Placement::Aligned ? abi::kSharedStride : kGranule;
  openBlocks_ = 0;
  size_t before = kReach;
  // Where address space is short, only nearer misses are sure to fault.
  const bool hasRoom = reservedBytes + 2 * kReach <= addressSpaceBytes() / 4;
  if (!hasRoom || !reservation_.tryReserve(2 * kReach)) {
    before = kGranule;
    reservation_.tryReserve(before + alignment + size_t{blocks} * abi::kSharedStride);
  }
  const auto start = reinterpret_cast<size_t>(reservation_.range().data());
  origin_ = roundUp(start + before, alignment) - start;
}

std::byte *SharedMemory::prepare(unsigned blocks, uint32_t bytes) {
  constexpr size_t kMostBytes =
      roundUp(abi::kSharedStart + abi::kMaxSharedBytes + 2 * abi::kVectorSlack, kGranule);
  const auto startOf = [&](unsigned block) { return origin_ + size_t{block} * abi::kSharedStride; };
  if (reservation_.range().size() < startOf(blocks)) reserve(blocks);

  const size_t used = roundUp(bytes, 1024) + abi::kVectorSlack;
  const bool isAligned = placement_ == Placement::Aligned;
  if (const size_t wanted = isAligned ? roundUp(used, pageBytes()) : kMostBytes;
      wanted != openBytes_) {
    for (; openBlocks_ > 0; --openBlocks_) reservation_.close(startOf(openBlocks_ - 1), openBytes_);
    openBytes_ = wanted;
  }
  for (; openBlocks_ < blocks; ++openBlocks_) reservation_.open(startOf(openBlocks_), openBytes_);
  return &reservation_.range()[origin_ + (isAligned ? 0 : kMostBytes - used)];
}

} // namespace cuweft::cpu
