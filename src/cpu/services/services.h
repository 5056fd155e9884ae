// The C++ side of abi::Service.
#pragma once

#include "abi/services.h"
#include "cpu/launch.h"
#include "cpu/memory/view.h"

namespace cuweft::cpu {

// What services keep for one running grid. All of its workers share it.
class GridServices {
public:
  explicit GridServices(const Launch &launch) : launch_(launch) {}

  // Runs the service for one thread. Touching bad memory in it ends the kernel, as raiseFault does.
  void serve(abi::Service service, const View &view, abi::Dim3 blockIndex, abi::Dim3 threadIndex,
             std::span<uint64_t, abi::kServiceWords> words);

  // After the last block, with the grid's fault if any: does what was put off, such as the grids
  // that it launched, and returns the outcome of the whole.
  abi::Fault finish(abi::Fault fault);

private:
  const Launch &launch_;
};

} // namespace cuweft::cpu
