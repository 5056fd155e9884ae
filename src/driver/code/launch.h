// A launch of a kernel, checked as an H100 checks it.
#pragma once

#include "cpu/launch.h"
#include "driver/code/function.h"
#include "driver/core/launch_attributes.h"
#include "driver/core/operation.h"

namespace cuweft::driver {

class KernelLaunch final : public OperationOf<CU_GRAPH_NODE_TYPE_KERNEL, Work::Kind::Device> {
public:
  // Copies the arguments. The function is given apart: those of `parameters` are not read.
  KernelLaunch(Function &function, const CUDA_KERNEL_NODE_PARAMS &parameters,
               LaunchAttributes attributes);

  Function &function() const { return *function_; }
  const LaunchAttributes &attributes() const { return attributes_; }
  bool isCooperative() const {
    return attributes_.get(CU_LAUNCH_ATTRIBUTE_COOPERATIVE).cooperative;
  }
  // They point into this launch.
  CUDA_KERNEL_NODE_PARAMS parameters() const;

  TaskFacts describe() const override {
    return {.kind = TaskFacts::Kind::Kernel,
            .launch = &launch_,
            .mayStartEarly = attributes_.get(CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION)
                                 .programmaticStreamSerializationAllowed != 0};
  }
  void run(const Queue &queue) const override;

private:
  void checkShape() const;
  void packArguments(void **arguments, void **extra);

  std::shared_ptr<Function> function_;
  std::shared_ptr<cpu::ContextServices> services_;
  LaunchAttributes attributes_;
  cpu::Launch launch_;
  std::vector<std::byte> arguments_;
  mutable std::vector<void *> argumentPointers_; // Made when first asked for.
};

// The shape of a launch's clusters, if it has any. Fails if the kernel cannot have that shape.
std::optional<abi::Dim3> clusterOf(const Function &function, const LaunchAttributes &attributes);

} // namespace cuweft::driver
