#include "platform/mapped_pages.h"

#include "platform/descriptor.h"

#include <algorithm>
#include <fstream>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

namespace cuweft {
namespace {

std::vector<bool> readTable(int table, uint64_t start, uint64_t end) {
  const uint64_t first = start / pageBytes();
  std::vector<uint64_t> entries((end + pageBytes() - 1) / pageBytes() - first);
  const ssize_t bytes = entries.size() * sizeof(uint64_t);
  if (pread(table, entries.data(), bytes, first * sizeof(uint64_t)) != bytes) return {};
  std::vector<bool> areMapped;
  areMapped.reserve(entries.size());
  for (const uint64_t entry : entries) areMapped.push_back(entry >> 62); // Present, or being moved.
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

uint64_t mostSwapIns() {
  struct sysinfo system{};
  rusage usage{};
  sysinfo(&system);
  getrusage(RUSAGE_SELF, &usage);
  return system.freeswap < system.totalswap ? usage.ru_majflt : 0;
}

void dropMappedPages(uint64_t start, uint64_t end) {
  start -= start % pageBytes();
  madvise(reinterpret_cast<void *>(start), end - start, MADV_DONTNEED);
}

bool isAccessible(uint64_t start, uint64_t end, bool forWriting) {
  std::ifstream mappings("/proc/self/maps");
  if (!mappings) return true; // A wrong address is then a fault of whoever uses it.
  uint64_t from = 0, to = 0;
  char dash = 0;
  for (std::string rights, rest; start < end &&
                                 mappings >> std::hex >> from >> dash >> to >> rights &&
                                 std::getline(mappings, rest);)
    if (from <= start && start < to && rights.starts_with(forWriting ? "rw" : "r")) start = to;
  return start >= end;
}

uint64_t residentBytes(void *start, uint64_t bytes) {
  std::vector<unsigned char> pages(bytes / pageBytes());
  if (mincore(start, bytes, pages.data())) return 0;
  return std::ranges::count_if(pages, [](unsigned char page) { return page & 1; }) * pageBytes();
}

void preferHugePages(void *start, uint64_t bytes) { madvise(start, bytes, MADV_HUGEPAGE); }
void keepFromChildren(void *start, uint64_t bytes) { madvise(start, bytes, MADV_DONTFORK); }
void keepFromCoreDumps(void *start, uint64_t bytes) { madvise(start, bytes, MADV_DONTDUMP); }

} // namespace cuweft
