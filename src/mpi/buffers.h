// Turns a call's device pointers into those by which the driver reaches the same memory. MPI's own
// code then reads and writes it in place, whenever it likes, so no request needs to be followed.
#pragma once

#include "mpi/calls.h"

#include <string>

namespace cuweft::mpi {

// MPI's own functions for the sizes of a datatype. Each returns 0 on success.
struct TypeQueries {
  int (*size)(uintptr_t type, int64_t *bytes);
  int (*extent)(uintptr_t type, int64_t *lowerBound, int64_t *extent);
  int (*trueExtent)(uintptr_t type, int64_t *lowerBound, int64_t *extent);
};

// Like MPI itself, it ends the program after a message if an argument is wrong.
void exposeBuffers(const std::string &call, const Signature &signature, const TypeQueries &types,
                   Arguments &arguments);

} // namespace cuweft::mpi
