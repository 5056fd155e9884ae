// This process as one of the ranks that mpirun or srun has started.
#pragma once

#include "platform/threads.h"

#include <optional>

namespace cuweft {

struct Rank {
  unsigned number, count;
  unsigned localNumber, localCount; // Among those on this machine.

  // Its part of the machine's cores, which is at least one.
  unsigned shareOf(unsigned cores) const;
};

std::optional<Rank> thisRank();

// The cores that this thread may use, and those that mpirun had before it bound its ranks.
Cores coresOfJob();

} // namespace cuweft
