#include "driver/core/active_tool.h"

#include "cpu/base/faults.h"
#include "cpu/memory/heap.h"
#include "driver/core/errors.h"
#include "support/settings.h"

#include <dlfcn.h>

namespace cuweft::driver {

void loadTool() {
  const auto path = setting::kTool.value();
  if (!path || activeTool) return;
  void *library = dlopen(std::string(*path).c_str(), RTLD_NOW | RTLD_LOCAL);
  void *create = library ? dlsym(library, kToolSymbol) : nullptr;
  if (!create) {
    printMessage(std::string(setting::kTool.name) + " names no tool: " + dlerror());
    fail(CUDA_ERROR_SHARED_OBJECT_INIT_FAILED);
  }
  activeTool = reinterpret_cast<Tool *(*)()>(create)();
  if (!activeTool) return;
  cpu::Memory::isIsolated = activeTool->isolatesAllocations();
  cpu::watchHostFaults([](void *address, bool isWrite) {
    return activeTool->hostFaulted(reinterpret_cast<uint64_t>(address), isWrite);
  });
}

void reportFailedCall(const char *call, CUresult result) {
  if (activeTool) activeTool->callFailed(call, result, textOf(result).name);
}

} // namespace cuweft::driver

// The runtime finds some errors by itself. It calls this where the driver has it.
extern "C" [[gnu::visibility("default")]] void cuweftRuntimeFailed(int error, const char *name) {
  if (cuweft::driver::activeTool) cuweft::driver::activeTool->callFailed({}, error, name);
}
