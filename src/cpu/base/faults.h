// Turns the signals that a kernel raises into CUDA errors. Others go to the program's own handler.
#pragma once

#include "abi/device.h"

namespace cuweft::cpu {

// Hears of a kernel's fault while the kernel's stack is still there.
class FaultListener {
public:
  // In the handler of a memory fault. Returns whether the access is to be made again.
  virtual bool retriesAccess() = 0;
  virtual void beforeEnd(abi::Fault fault) = 0;

protected:
  ~FaultListener() = default;
};

// Calls kernelCode(context) in the floating-point mode that kernels expect, whatever the program
// has set, and returns the fault that ended it, if any.
abi::Fault runCatchingFaults(void (*kernelCode)(void *context), void *context,
                             FaultListener *listener = nullptr);

// Takes the fault signals, also back from a handler that the program has installed since.
void installFaultHandlers();

// Ends the kernel that this thread is running, without unwinding: hold no lock and own nothing.
[[noreturn]] void raiseFault(abi::Fault fault);

// `explain` sees each memory fault outside a kernel first. It runs in the signal handler, and
// returns true if it has mended the cause. Installs the handlers if nothing has yet.
void onHostFault(bool (*explain)(void *address, bool isWrite));

// The same for a tool, which comes before that.
void watchHostFaults(bool (*watch)(void *address, bool isWrite));

} // namespace cuweft::cpu
