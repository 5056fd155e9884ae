#include "cpu/memory/host_pages.h"

#include "cpu/memory/address_space.h"
#include "platform/mapped_pages.h"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <new>

namespace cuweft::cpu {
namespace {

using Table = abi::HostPageTable;

std::atomic<unsigned> openRanges;

uint64_t pageCount() { return uint64_t{1} << (addressBits() - Table::kPageBits); }

// Only the parts that describe registered memory are ever writable, or take memory.
uint32_t *entries() {
  static uint32_t *const table = [] {
    const uint64_t bytes = pageCount() * sizeof(uint32_t);
    void *start =
        mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    keepFromCoreDumps(start, bytes);
    return static_cast<uint32_t *>(start);
  }();
  return table;
}

} // namespace

OpenHostPages::OpenHostPages(uint64_t start, uint64_t bytes, bool isWritable)
    : firstPage_(start >> Table::kPageBits),
      endPage_(((start + bytes - 1) >> Table::kPageBits) + 1),
      access_(Table::kReader + (isWritable ? Table::kWriter : 0)) {
  // With one view for all, kernels reach everything anyway.
  if (!hasSeparateViews()) {
    endPage_ = firstPage_;
    return;
  }
  const auto first = reinterpret_cast<uint64_t>(entries() + firstPage_);
  const uint64_t from = first - first % sysconf(_SC_PAGESIZE);
  if (endPage_ > pageCount() ||
      mprotect(reinterpret_cast<void *>(from),
               reinterpret_cast<uint64_t>(entries() + endPage_) - from, PROT_READ | PROT_WRITE))
    throw std::bad_alloc();
  for (uint64_t page = firstPage_; page < endPage_; ++page) entries()[page] += access_;
  ++openRanges;
}

OpenHostPages::~OpenHostPages() {
  for (uint64_t page = firstPage_; page < endPage_; ++page) entries()[page] -= access_;
  if (firstPage_ < endPage_) --openRanges;
}

abi::HostPageTable hostPageTable() {
  return openRanges ? Table{entries(), pageCount() - 1} : Table{};
}

} // namespace cuweft::cpu
