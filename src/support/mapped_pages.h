// Tells which pages this process has touched, without signals, which would make system calls on
// them fail. It is for shared mappings, which lose nothing when their pages are dropped.
#pragma once

#include <cstdint>
#include <vector>

namespace cuweft {

// For each page that the addresses touch, whether it is mapped. Empty if Linux does not say.
std::vector<bool> findMappedPages(uint64_t start, uint64_t end);

// The next touch maps them again.
void dropMappedPages(uint64_t start, uint64_t end);

uint64_t pageBytes();

} // namespace cuweft
