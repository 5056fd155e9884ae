// The implementation of each call in other_forms.def, on the terms of api.h.
#pragma once

#include <cuda.h>

namespace cuweft::driver::other_forms {

#define CUWEFT_OTHER_CALL(name, revision, perThread, since, parameters, implementation)            \
  void implementation parameters;
#include "driver/entry/other_forms.def"

} // namespace cuweft::driver::other_forms
