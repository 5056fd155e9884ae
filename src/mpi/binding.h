#pragma once

namespace cuweft::mpi {

// Unasked, mpirun binds each of one or two ranks to a single core. That suits host code, but would
// leave the device that core alone. This frees the calling thread, and so those that it starts.
void liftDefaultBinding();

} // namespace cuweft::mpi
