// Transforms of arrays that are spread over several devices. Those share the host's cores, so the
// parts are brought together for each transform.
#pragma once

#include "libs/fft/plan.h"

namespace cuweft::libs::fft {

cudaLibXtDesc *allocateMultiGpu(const Plan &plan, cufftXtSubFormat format);
void freeMultiGpu(cudaLibXtDesc *array);
void copyMultiGpu(const Plan &plan, void *to, void *from, cufftXtCopyType type);
void transformMultiGpu(const Plan &plan, cudaLibXtDesc &input, cudaLibXtDesc &output,
                       int direction);

} // namespace cuweft::libs::fft
