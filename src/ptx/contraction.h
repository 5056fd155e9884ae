// Finds the multiplications that a GPU's assembler would fuse into the sums that use them.
#pragma once

#include "ptx/module.h"

#include <unordered_set>

namespace cuweft::ptx {

// As on an H100: neither instruction names a rounding mode, they agree on .ftz, and nothing but
// such sums uses the product, directly or through mov and neg. No label may lie between them.
std::unordered_set<const Instruction *> findFusibleProducts(const Function &function);

} // namespace cuweft::ptx
