// The tool that watches this process, if any.
#pragma once

#include "driver/tool.h"

#include <cuda.h>

namespace cuweft::driver {

// Null until loadTool has found one.
inline Tool *activeTool = nullptr;

// Loads what CUWEFT_TOOL names. Fails, after a message, if that is no tool.
void loadTool();

void reportFailedCall(const char *call, CUresult result);

} // namespace cuweft::driver
