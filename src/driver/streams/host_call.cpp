#include "driver/streams/host_call.h"

#include "cpu/services/services.h"
#include "driver/api.h"
#include "driver/core/host_thread.h"
#include "driver/streams/capture.h"
#include "driver/streams/stream.h"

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

void HostCall::run(const Lane &lane) const {
  if (services_) services_->flushOutput();
  thisThread().isInCallback = true;
  callback_(*lane.stickyError);
  thisThread().isInCallback = false;
}

void api::cuLaunchHostFunc(CUstream stream, CUhostFn function, void *userData) {
  const std::shared_ptr<Stream> target = Stream::resolve(stream);
  target->submit(
      std::make_shared<HostCall>(&target->context(), CUDA_HOST_NODE_PARAMS{function, userData}));
}

void api::cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void *userData,
                              unsigned flags) {
  const std::shared_ptr<Stream> target = Stream::resolve(stream);
  require(callback && flags == 0);
  if (target->capture) target->capture->spoil(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  target->submit(std::make_shared<HostCall>(
      &target->context(), [=](CUresult status) { callback(stream, status, userData); }));
}

} // namespace cuweft::driver
