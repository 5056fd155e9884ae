// A plan, and how it runs on one device.
#pragma once

#include "libs/fft/transform.h"

#include <cuweft/fft/extended_types.h>

namespace cuweft::libs::fft {

struct Callback {
  void *function = nullptr, *info = nullptr;
  CUfunction kernel = nullptr; // It calls the function: see callbacks.h.
};

struct Plan {
  // Where the plan keeps a callback of this type, which must be the type of its elements.
  Callback &callback(cufftXtCallbackType type);
  void execute(void *input, void *output, int direction) const;

  std::shared_ptr<const Transform> transform; // Null until the plan is filled in.
  cudaStream_t stream = nullptr;
  Callback load, store;
  bool allocatesWorkArea = true;
  std::optional<void *> workArea; // Unless the plan has its own.
  std::vector<int> devices;       // Empty unless it has several.
};

} // namespace cuweft::libs::fft
