// What the loops and barriers of one PTX function say about its instructions.
#pragma once

#include "ptx/module.h"

namespace cuweft::analysis {

// Whether an instruction's result decides when a loop ends.
enum class Polling : uint8_t {
  No,
  Waits,     // Only a change in memory can end the loop.
  MayGiveUp, // The loop also counts, searches or reads the clock.
};
// For each instruction.
std::vector<Polling> findPolls(const ptx::Function &function);

// For each instruction: whether that operand of some such operation is its result, or bits of it.
std::vector<bool> findSources(const ptx::Function &function, ptx::Operation user, size_t operand);

// For each instruction: whether it can run after a marked one.
std::vector<bool> mayFollow(const ptx::Function &function, const std::vector<bool> &marked);

// For each instruction: whether a marked one can run in the same stretch between two barriers of
// the whole block.
std::vector<bool> sharesStretchWith(const ptx::Function &function, const std::vector<bool> &marked);

} // namespace cuweft::analysis
