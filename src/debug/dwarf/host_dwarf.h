// Rewrites a module's DWARF for native code, as assembly text. Types and names carry over as they
// are; addresses become the labels below, and variables are found from the frame record.
#pragma once

#include "debug/dwarf/device_info.h"
#include "ptx/layout.h"

namespace cuweft::debug {

// The native code of a function that has statements. It lies alone in its section, in the order
// of the PTX.
struct NativeFunction {
  const ptx::Function *source;
  unsigned number; // Keeps its labels apart from those of others.
  std::vector<Statement> statements;
  // The frame record is a pointer to the abi::DebugThread, and then one to each of these variables.
  std::vector<uint32_t> locals;
  std::string recordOffset; // The symbol for its distance from the frame pointer.

  std::string section() const;
  // Where a thread begins to wait for the statement. gdb steps on from there.
  std::string arrivalLabel(const Statement &statement) const;
  // Where gdb stops for the statement.
  std::string stopLabel(const Statement &statement) const;
};

// For the functions of one kernel, whose code defines their arrival and stop labels.
std::string describeKernel(const DeviceInfo &info, std::span<const NativeFunction> functions,
                           const ptx::KernelLayout &layout);

// Code that never runs, with the lines, functions and variables of all the device code. Linked into
// the program, it lets gdb accept breakpoints and conditions before any kernel is compiled. Without
// it, gdb would move a breakpoint down to the next line of host code.
std::string writeStandIn(const DeviceInfo &info);

} // namespace cuweft::debug
