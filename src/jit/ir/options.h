// What one compilation is asked for.
#pragma once

#include "abi/jit_protocol.h"

#include <bitset>
#include <span>
#include <stdexcept>
#include <string>

namespace cuweft::jit {

// Each can be switched off by its name in CUWEFT_DISABLE, and none changes a result.
enum class Optimisation {
  Shapes,
  LaneGroups,
  Inductions,
  Unrolling,
  ContiguityTests,
  FusedAccesses,
  InterleavedLocals,
  FloatDivision,
  CombinedAtomics,
  Recomputation,
  BlockLoops,
  RegionCopies,
  Prefetching,
  GridLockstep,
  SerialLanes,
  AffineDivision,
  Inlining,
  NarrowStretches,
  Butterflies,
  WholeWarps,
  Count,
};

// In the order of the enum.
std::span<const std::string_view> optimisationNames();

struct Options {
  abi::Variant variant;
  std::string cpu = "native";
  std::bitset<size_t(Optimisation::Count)> disabled;

  // Takes names separated by commas, or "all". Throws Refusal for an unknown one.
  void disable(std::string_view names);
  bool allows(Optimisation optimisation) const { return !disabled[size_t(optimisation)]; }
  bool knowsBlockSize() const { return variant.block != abi::Variant::kAnyBlock; }
};

// The kernel cannot be compiled as asked.
struct Refusal : std::runtime_error {
  using runtime_error::runtime_error;
};

} // namespace cuweft::jit
