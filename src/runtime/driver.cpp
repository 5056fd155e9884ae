#include "runtime/driver.h"

namespace cuweft::runtime {

cudaError_t startDriver() {
  static const cudaError_t result =
      loader::chosenDriver() ? driver::cuInit.attempt(0) : cudaErrorInsufficientDriver;
  return result;
}

} // namespace cuweft::runtime
