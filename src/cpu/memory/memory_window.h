// Lets gdb reach device memory at the pointers that the program holds.
//
// Under the debugger the host's view has the same pages as the device's, with no access. Host code
// thus faults as ever, while a debugger may read even such pages. To write or watch them it needs
// them opened, which they are from a kernel's first stop to its end.
#pragma once

#include "cpu/memory/address_space.h"

namespace cuweft::cpu {

class MemoryWindow {
public:
  MemoryWindow();
  MemoryWindow(const MemoryWindow &) = delete;
  ~MemoryWindow();

  // Whether the device may write there, and so may do it at the pointer itself.
  bool admits(uint64_t pointer, int device) const;

  // The address space reports these.
  static void noteAccess(uint64_t pointer, uint64_t bytes, int viewer, Access access);
  static void noteUnmapped(uint64_t pointer, uint64_t bytes);
};

} // namespace cuweft::cpu
