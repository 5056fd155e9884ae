// Finds the code for a launch: in memory, in the cache, or by having it compiled.
#pragma once

#include "cpu/code/variant_code.h"
#include "cpu/memory/view.h"
#include "cpu/program/launch.h"

namespace cuweft::cpu {

// It lives as long as the kernel. Null, after a message, if the kernel cannot be compiled.
VariantCode *codeFor(const Launch &launch, const View &view, abi::EventSet observed,
                     bool forDebugger);

} // namespace cuweft::cpu
