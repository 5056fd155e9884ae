// The runtime's error model. Inside the runtime a failure is an exception; the entry point turns it
// into its result and the thread's last error.
#pragma once

#include <cuda_runtime_api.h>

#include <string>

namespace cuweft::runtime {

struct Failure {
  cudaError_t error;
};

[[noreturn]] void fail(cudaError_t error);

inline void require(bool condition, cudaError_t otherwise = cudaErrorInvalidValue) {
  if (!condition) fail(otherwise);
}

inline void check(cudaError_t result) { require(result == cudaSuccess, result); }

// What a pointer argument points to, which must exist.
template <class T> T &required(T *pointer) {
  require(pointer != nullptr);
  return *pointer;
}

// Says on stderr that the feature is missing, and fails with cudaErrorNotSupported.
[[noreturn]] void refuse(const char *feature);

// Whether it is the end of a kernel that has not said why. All later calls return it.
inline bool isFault(cudaError_t error) {
  return error == cudaErrorIllegalAddress ||
         (error >= cudaErrorHardwareStackError && error <= cudaErrorLaunchFailure);
}

// Makes the result the thread's last error, if it is an error.
cudaError_t record(cudaError_t result);

// Unlike cudaGetErrorString, it does not count as the program's reading the error.
const char *textOf(cudaError_t error);

// Prints the hint at exit, unless this thread looks at its last error first.
void hintUnlessChecked(std::string hint);

} // namespace cuweft::runtime
