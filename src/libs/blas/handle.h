// What cuBLAS and cuBLASLt share: their statuses, and the settings that a call runs with.
#pragma once

#include "libs/blas/fortran.h"
#include "libs/common/call.h"

struct cublasContext {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointerMode = CUBLAS_POINTER_MODE_HOST;
  // These only tune a GPU.
  cublasAtomicsMode_t atomicsMode = CUBLAS_ATOMICS_NOT_ALLOWED;
  cublasMath_t mathMode = CUBLAS_DEFAULT_MATH;
  cublasEmulationStrategy_t emulation = CUBLAS_EMULATION_STRATEGY_DEFAULT;
  int multiprocessors = 0;
};

namespace cuweft::libs::blas {

using Handle = cublasContext;

constexpr Library libraryNamed(const char *file) {
  return {file,
          CUBLAS_VER_MAJOR,
          CUBLAS_VER_MAJOR - 1,
          CUBLAS_STATUS_NOT_INITIALIZED,
          CUBLAS_STATUS_ALLOC_FAILED,
          CUBLAS_STATUS_INVALID_VALUE,
          CUBLAS_STATUS_EXECUTION_FAILED,
          CUBLAS_STATUS_NOT_SUPPORTED};
}

const char *statusName(cublasStatus_t status);
const char *statusDescription(cublasStatus_t status);

} // namespace cuweft::libs::blas
