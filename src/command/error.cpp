#include "command/error.h"

#include "support/environment.h"

namespace cuweft {

int reportingErrors(const std::function<int()> &work) {
  try {
    return work();
  } catch (const StepFailed &failure) {
    return failure.status;
  } catch (const std::runtime_error &error) { // Ours, and the file system's.
    printMessage(fmt::format("error: {}", error.what()));
    return 1;
  }
}

} // namespace cuweft
