// The one thread that has code optimised while kernels run. It ends with the program, and so does
// the compile that it waits for.
#pragma once

#include <functional>

namespace cuweft::cpu {

// An urgent job goes before those that have not started. Returns false if no thread can be had.
bool runInBackground(std::function<void()> job, bool isUrgent);

} // namespace cuweft::cpu
