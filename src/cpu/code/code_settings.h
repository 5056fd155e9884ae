// What the environment says about the code that kernels become.
#pragma once

#include "abi/jit_protocol.h"
#include "cpu/code/code_cache.h"

#include <chrono>

namespace cuweft::cpu {

enum class Tiers {
  Auto,
  First,
  Optimised,
  Both, // For tests: a launch changes its tier early on, at a place that follows from its code.
};

struct CodeSettings {
  std::string error; // Names a setting that is wrong. No kernel runs then.
  abi::ExecutorChoice executor = abi::ExecutorChoice::Any;
  Tiers tiers = Tiers::Auto;
  std::chrono::milliseconds budget = std::chrono::minutes(1); // Of one optimising compile.
  std::string cpu, disabledOptimisations;
  std::string machine; // Text that differs between CPUs that must not share native code.
  bool logs = false;
  std::optional<CodeCache> cache;
};

const CodeSettings &codeSettings();

} // namespace cuweft::cpu
