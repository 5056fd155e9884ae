// The implementation of each call in cuweft/driver/calls.def.
//
// A call runs with the driver's lock held, after cuInit has succeeded. It returns nothing: it
// fails by throwing (see core/errors.h), and entry/exports.cpp turns that into a result.
#pragma once

#include "driver/core/errors.h"

namespace cuweft::driver::api {

#define CUWEFT_DRIVER_CALL(name, revision, perThread, since, support, parameters)                  \
  void name parameters;
#include <cuweft/driver/calls.def>

} // namespace cuweft::driver::api
