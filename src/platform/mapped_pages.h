// What the system knows of the pages of this process, and the advice that it takes on them.
#pragma once

#include <cstdint>
#include <vector>

namespace cuweft {

// For each page that the addresses touch, whether it is mapped. Empty if Linux does not say. This
// tells which were touched without signals, which would make system calls on them fail.
std::vector<bool> findMappedPages(uint64_t start, uint64_t end);

// A count that rises whenever a page of this process comes back from swap, and at some other times.
uint64_t mostSwapIns();

// For shared mappings, which lose nothing by it. The next touch maps them again.
void dropMappedPages(uint64_t start, uint64_t end);

uint64_t pageBytes();
// Whether this process may read all of these addresses, and write them if that is asked.
bool isAccessible(uint64_t start, uint64_t end, bool forWriting);
// How many of these mapped bytes are in memory now.
uint64_t residentBytes(void *start, uint64_t bytes);

void preferHugePages(void *start, uint64_t bytes);
void keepFromChildren(void *start, uint64_t bytes);
void keepFromCoreDumps(void *start, uint64_t bytes);

} // namespace cuweft
