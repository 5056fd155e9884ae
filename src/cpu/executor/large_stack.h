// The frames of a widened function are large, and a thread's own stack holds too few of them.
#pragma once

#include <cstddef>
#include <functional>

namespace cuweft::cpu {

// Calls work(limit) on a stack that has that many bytes above the limit, and room for one more
// call below it. The work must not throw. Throws std::bad_alloc.
void runOnLargeStack(size_t bytes, const std::function<void(std::byte *limit)> &work);

} // namespace cuweft::cpu
