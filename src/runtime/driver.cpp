#include "runtime/driver.h"

#include "runtime/driver_choice.h"

#include <dlfcn.h>

namespace cuweft::runtime {

cudaError_t startDriver() {
  static const cudaError_t result =
      chosenDriver() ? driver::cuInit.attempt(0) : cudaErrorInsufficientDriver;
  return result;
}

void *findDriverSymbol(const char *symbol) {
  return chosenDriver() ? dlsym(chosenDriver(), symbol) : nullptr;
}

} // namespace cuweft::runtime
