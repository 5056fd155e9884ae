#include "driver/core/errors.h"
#include "driver/core/driver.h"
#include "support/environment.h"

#include <string>

namespace cuweft::driver {
namespace {

constexpr ResultText kResultTexts[] = {
#define CUWEFT_DRIVER_RESULT(name, value, description) {name, #name, description},
#include <cuweft/driver/errors.def>
};

} // namespace

const ResultText &textOf(CUresult result) {
  for (const ResultText &text : kResultTexts)
    if (text.result == result) return text;
  fail(CUDA_ERROR_INVALID_VALUE);
}

void fail(CUresult result) { throw Failure{result}; }

void refuse(std::string_view feature) {
  std::string message = "the CPU device does not support " + std::string(feature);
  printMessage(message);
  const std::scoped_lock lock(theDriver().logMutex);
  for (const auto &[handle, listener] : theDriver().logCallbacks)
    listener.first(listener.second, CU_LOG_LEVEL_ERROR, message.data(), message.size());
  fail(CUDA_ERROR_NOT_SUPPORTED);
}

CUresult resultOfException() {
  try {
    throw;
  } catch (const Failure &failure) {
    return failure.result;
  } catch (const std::bad_alloc &) {
    return CUDA_ERROR_OUT_OF_MEMORY;
  } catch (const std::exception &error) {
    printMessage(error.what());
    return CUDA_ERROR_UNKNOWN;
  }
}

} // namespace cuweft::driver
