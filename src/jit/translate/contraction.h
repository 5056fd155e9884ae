// Finds the multiplications that a GPU's assembler would fuse into the sums that use them.
#pragma once

#include "ptx/module.h"

#include <unordered_set>

namespace cuweft::jit {

// As on an H100: neither instruction names a rounding mode, they agree on .ftz, and nothing but
// such sums uses the product, directly or through mov and neg. No label may lie between them.
std::unordered_set<const ptx::Instruction *> findFusibleProducts(const ptx::Function &function);

} // namespace cuweft::jit
