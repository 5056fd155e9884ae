// How kernels and services tell whether a pointer is to registered memory of the host.
#pragma once

#include <cstdint>

namespace cuweft::abi {

// An entry for each page of the address space. Several registrations may share a page, so an entry
// counts those that allow reading in its low half, and those that allow writing in its high half.
struct HostPageTable {
  static constexpr unsigned kPageBits = 12;
  static constexpr uint32_t kReader = 1, kWriter = 1 << 16;

  const uint32_t *entries = nullptr;
  uint64_t pageMask = 0; // Keeps any pointer's page within the table.

  bool isOpen(uint64_t pointer) const {
    return entries && entries[pointer >> kPageBits & pageMask];
  }
};

} // namespace cuweft::abi
