// Streams that write a word of memory, or wait for one.
#pragma once

#include "driver/core/operation.h"
#include "driver/memory/allocation.h"

#include <vector>

namespace cuweft::driver {

class ValueOperations final
    : public OperationOf<CU_GRAPH_NODE_TYPE_BATCH_MEM_OP, Work::Kind::Device> {
public:
  explicit ValueOperations(const CUDA_BATCH_MEM_OP_NODE_PARAMS &parameters);

  const CUDA_BATCH_MEM_OP_NODE_PARAMS &parameters() const { return parameters_; }
  void run(const Queue &queue) const override;

private:
  CUDA_BATCH_MEM_OP_NODE_PARAMS parameters_;
  std::vector<CUstreamBatchMemOpParams> steps_;
  std::vector<Reach> words_; // One for each step.
};

} // namespace cuweft::driver
