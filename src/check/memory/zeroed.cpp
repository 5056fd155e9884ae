#include "check/memory/zeroed.h"

#include "support/environment.h"

namespace cuweft::check {

void *allocateZeroed(size_t count, size_t size) {
  if (void *memory = std::calloc(count, size)) return memory;
  printMessage("no memory is left for checking this program");
  std::abort();
}

} // namespace cuweft::check
