// Which changes of a node an executable graph can take, as an H100 decides it.
#pragma once

#include "driver/core/operation.h"

namespace cuweft::driver {

// For two operations of one type, with no graphs in them.
CUgraphExecUpdateResult judgeUpdate(const Operation &old, const Operation &newer,
                                    unsigned long long flags);

} // namespace cuweft::driver
