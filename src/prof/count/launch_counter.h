// Counts what one launch does, and records its profile when it ends.
#pragma once

#include "cpu/executor/observer.h"
#include "cpu/launch.h"
#include "prof/count/kernel_table.h"

namespace cuweft::prof {

class Pager;
using KernelTables = analysis::Cache<KernelTable>;

std::unique_ptr<cpu::GridObserver> countLaunch(const cpu::Launch &launch, KernelTables &tables,
                                               Pager &pager);

} // namespace cuweft::prof
