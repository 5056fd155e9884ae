#include "driver/core/exit_hints.h"

#include "driver/core/device.h"
#include "driver/core/lock.h"
#include "driver/core/scheduler.h"
#include "support/demangle.h"
#include "support/environment.h"

#include <fmt/core.h>

#include <thread>

namespace cuweft::driver {
namespace {

// This runs after the program's static destructors, which may still wait for its kernels.
[[gnu::destructor]] void printExitHints() {
  if (theDriver().phase != Driver::Phase::Initialized) return;
  // The program may be exiting from a signal handler that interrupted a call.
  std::unique_lock lock(theDriver().mutex, std::defer_lock);
  for (int tries = 0; !lock.try_lock(); ++tries) {
    if (tries == 100) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  if (const auto &[kernel, error] = theDriver().unreadFault; error)
    printHint(
        fmt::format("{} failed ({}), and the program never read the error; pass the result of "
                    "cudaDeviceSynchronize() to cudaGetErrorString(), or run cuweft check",
                    kernelName(kernel), textOf(error).description));
  else if (const cpu::Kernel *running = findUnfinishedKernel())
    printHint(kernelName(running->name) +
              " was still running when the program ended, so its work and "
              "output are lost; call cudaDeviceSynchronize() first");
}

} // namespace

void noteFault(const std::string &kernel, CUresult error) {
  const Locked locked;
  if (!theDriver().unreadFault.error) theDriver().unreadFault = {kernel, error};
}

void noteErrorRead(CUresult error) {
  if (theDriver().unreadFault.error == error) theDriver().unreadFault = {};
}

} // namespace cuweft::driver
