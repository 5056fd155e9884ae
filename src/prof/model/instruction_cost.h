// What a PTX instruction would ask of a multiprocessor, apart from memory.
#pragma once

#include "prof/data/profile.h"
#include "ptx/isa.h"

namespace cuweft::prof {

enum class Unit : unsigned { Float, Double, Integer, Special, Tensor, Shuffle, Count };

struct InstructionCost {
  unsigned issues = 0; // Machine instructions. Many moves and conversions come to none.
  Unit unit = Unit::Integer;
  double unitCycles = 0; // For a warp.
  unsigned latency = 0;
  uint64_t tensorProducts = 0; // A warp's multiply-adds.
};

InstructionCost costOf(const ptx::Mnemonic &mnemonic);

} // namespace cuweft::prof
