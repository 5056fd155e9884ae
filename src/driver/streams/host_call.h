// Functions of the program that run in stream order.
#pragma once

#include "driver/core/context.h"
#include "driver/core/operation.h"

#include <functional>

namespace cuweft::driver {

class HostCall final : public OperationOf<CU_GRAPH_NODE_TYPE_HOST, Work::Kind::Callback> {
public:
  // A host function, which is not called after a fault. It sees what the context's kernels printed.
  HostCall(const Context *context, const CUDA_HOST_NODE_PARAMS &parameters);
  // A callback, which is told of the fault.
  HostCall(const Context *context, std::function<void(CUresult)> callback);

  const CUDA_HOST_NODE_PARAMS &parameters() const { return parameters_; }
  void run(const Queue &queue) const override;

private:
  std::shared_ptr<cpu::ContextServices> services_;
  std::function<void(CUresult)> callback_;
  CUDA_HOST_NODE_PARAMS parameters_ = {};
};

} // namespace cuweft::driver
