// Turns the work of a launch into the time that an H100 would take for it.
#pragma once

#include "prof/model/caches.h"
#include "prof/model/instruction_cost.h"

namespace cuweft::prof {

// What a launch, or a part of its code, asks of the hardware.
struct Demand {
  Traffic traffic;
  Tally<Unit, double> unitCycles;
  uint64_t issues = 0, wavefronts = 0;

  void operator+=(const Demand &other);
};

// What must happen in turn, however many units are idle.
struct Chains {
  double blockCycles = 0;       // From the start of a block to its end.
  double atomicNanoseconds = 0; // Where atomics contend the most.
};

// The nanoseconds for which a part of the code keeps its busiest unit occupied.
double busyTime(const Demand &demand, const LaunchShape &shape);

// Fills in the bounds, the DRAM bytes and the predicted time.
void predict(KernelProfile &launch, const Demand &demand, const Chains &chains);

} // namespace cuweft::prof
