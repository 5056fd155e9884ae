// ptxas, for the tools that run it. It checks PTX and writes it out again, as drivers load PTX
// wherever they load a cubin.
#pragma once

#include "command/words.h"

namespace cuweft::compiler {

int runPtxas(const Words &arguments);

} // namespace cuweft::compiler
