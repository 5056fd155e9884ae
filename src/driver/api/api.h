// The implementation of each call in cuweft/driver/calls.def.
//
// A call runs with the driver's lock held, after cuInit has succeeded. It returns nothing: it
// fails by throwing (see core/errors.h), and entry/exports.cpp turns that into a result.
#pragma once

#include "driver/core/errors.h"

namespace cuweft::driver {

// The calls on batches give each setting once for a run of items, by the index at which it starts.
template <class Visit>
void forEachInRuns(size_t count, const size_t *starts, size_t runs, const Visit &visit) {
  require(starts && runs && starts[0] == 0);
  for (size_t run = 0; run < runs; ++run) {
    const size_t end = run + 1 < runs ? starts[run + 1] : count;
    require(starts[run] < end && end <= count);
    for (size_t index = starts[run]; index < end; ++index) visit(index, run);
  }
}

} // namespace cuweft::driver

namespace cuweft::driver::api {

#define CUWEFT_DRIVER_CALL(name, revision, perThread, since, support, parameters)                  \
  void name parameters;
#include <cuweft/driver/calls.def>

} // namespace cuweft::driver::api
