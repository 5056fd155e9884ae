// Declares api::NAME for each entry point that does more than forward its arguments. Each has the
// entry point's parameters, and throws a Failure instead of returning an error.
#pragma once

#include "runtime/driver.h"

#include <cuda_profiler_api.h>
#include <cuweft/runtime/opengl_calls.h>

namespace cuweft::runtime::api {

template <class... Parameters>
auto throwing(cudaError_t (*)(Parameters...)) -> void (*)(Parameters...);

#define CUWEFT_OWN(name, count, needs, support)                                                    \
  std::remove_pointer_t<decltype(throwing(::name))> name;
#define CUWEFT_FORWARD(name, count, needs, call)
#define CUWEFT_REFUSED(name, count)
#define CUWEFT_PLAIN(name)
#include "runtime/entry_points.def"

} // namespace cuweft::runtime::api
