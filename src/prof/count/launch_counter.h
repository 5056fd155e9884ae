// Counts what one launch does, and records its profile when it ends.
#pragma once

#include "cpu/executor/observer.h"
#include "cpu/launch.h"

namespace cuweft::prof {

class Pager;

std::unique_ptr<cpu::GridObserver> countLaunch(const cpu::Launch &launch, Pager &pager);

} // namespace cuweft::prof
