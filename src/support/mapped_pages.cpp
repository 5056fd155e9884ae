#include "support/mapped_pages.h"

#include "support/alignment.h"
#include "support/descriptor.h"

#include <sys/mman.h>

namespace cuweft {
namespace {

std::vector<bool> readTable(int table, uint64_t start, uint64_t end) {
  const uint64_t first = start / pageBytes();
  std::vector<uint64_t> entries(divideRoundingUp(end, pageBytes()) - first);
  const ssize_t bytes = entries.size() * sizeof(uint64_t);
  if (pread(table, entries.data(), bytes, first * sizeof(uint64_t)) != bytes) return {};
  std::vector<bool> areMapped;
  areMapped.reserve(entries.size());
  for (const uint64_t entry : entries) areMapped.push_back(entry >> 63);
  return areMapped;
}

// Under an emulator, the table may be that of other addresses.
int openTable() {
  const int table = movedPastStandardStreams(open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC));
  const auto stack = reinterpret_cast<uint64_t>(&table);
  return readTable(table, stack, stack + 1) == std::vector{true} ? table : -1;
}

} // namespace

uint64_t pageBytes() {
  static const uint64_t bytes = sysconf(_SC_PAGESIZE);
  return bytes;
}

std::vector<bool> findMappedPages(uint64_t start, uint64_t end) {
  static const int table = openTable();
  return readTable(table, start, end);
}

void dropMappedPages(uint64_t start, uint64_t end) {
  start -= start % pageBytes();
  madvise(reinterpret_cast<void *>(start), end - start, MADV_DONTNEED);
}

} // namespace cuweft
