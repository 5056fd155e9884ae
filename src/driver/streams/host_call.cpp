#include "driver/streams/host_call.h"

#include "cpu/services/services.h"
#include "driver/core/host_thread.h"

namespace cuweft::driver {

HostCall::HostCall(const Context *context, std::function<void(CUresult)> callback)
    : services_(context && context->isActive() ? context->state().services : nullptr),
      callback_(std::move(callback)) {}

HostCall::HostCall(const Context *context, const CUDA_HOST_NODE_PARAMS &parameters)
    : HostCall(context, [parameters](CUresult status) {
        if (status == CUDA_SUCCESS) parameters.fn(parameters.userData);
      }) {
  require(parameters.fn);
  parameters_ = parameters;
}

void HostCall::run(const Queue &queue) const {
  if (services_) services_->flushOutput();
  thisThread().isInCallback = true;
  callback_(*queue.stickyError);
  thisThread().isInCallback = false;
}

} // namespace cuweft::driver
