// Callbacks for the driver's log, which tells of the features that the CPU device refuses.
#include "driver/api/api.h"
#include "driver/core/driver.h"

namespace cuweft::driver {

void api::cuLogsRegisterCallback(CUlogsCallback callback, void *userData,
                                 CUlogsCallbackHandle *handle) {
  require(callback != nullptr);
  Driver &driver = theDriver();
  const std::scoped_lock lock(driver.logMutex);
  driver.logCallbacks[++driver.lastId] = {callback, userData};
  if (handle) *handle = reinterpret_cast<CUlogsCallbackHandle>(driver.lastId);
}

void api::cuLogsUnregisterCallback(CUlogsCallbackHandle handle) {
  const std::scoped_lock lock(theDriver().logMutex);
  require(theDriver().logCallbacks.erase(reinterpret_cast<uintptr_t>(handle)) != 0);
}

} // namespace cuweft::driver
