// What the loops and barriers of one PTX function say about its instructions.
#pragma once

#include "ptx/module.h"

namespace cuweft::check {

enum class Polling : uint8_t { No, Yes, WithClock };
// For each instruction: whether its result decides when a loop ends.
std::vector<Polling> findPolls(const ptx::Function &function);

// For each instruction: whether a marked one can run in the same stretch between two barriers of
// the whole block.
std::vector<bool> sharesStretchWith(const ptx::Function &function, const std::vector<bool> &marked);

} // namespace cuweft::check
