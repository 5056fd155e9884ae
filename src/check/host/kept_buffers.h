// A graph keeps the addresses of the pageable memory that it copies. This notices when the program
// gives such memory back to malloc, or returns from the function whose variable it is.
#pragma once

#include "check/base/reporter.h"
#include "driver/tool.h"

#include <memory>

namespace cuweft::check {

// The result is the `keeper` of a copy's end.
std::shared_ptr<const void> keepBuffer(uint64_t start);

// For a copy that is being queued.
void checkBufferIsLive(Reporter &reporter, const driver::TaskFacts::Box &end,
                       const HostStack &launch);

inline constexpr char kHelpForGraphs[] = "a graph keeps the addresses that it was built with: free "
                                         "them after its last launch, or update its nodes";

} // namespace cuweft::check
