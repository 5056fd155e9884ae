// The most that a module may ask for. docs/ptx.md is generated from these.
#pragma once

#include <cstdint>

namespace cuweft::ptx {

struct Limit {
  const char *what;
  uint64_t most;

  // Throws Error if the amount is over the limit.
  void check(uint64_t amount, unsigned line) const;
};

inline constexpr unsigned kNewestVersion = 90; // Ten times the major version, plus the minor.

// Ours, which bound the time and memory that any text can cost.
inline constexpr Limit kTextBytes{"bytes of PTX", 256 << 20};
inline constexpr Limit kNesting{"levels of nested blocks, brackets or expressions", 64};
inline constexpr Limit kFunctions{"functions in a module", 1 << 16};
inline constexpr Limit kInstructions{"instructions in a module", 1 << 22};
inline constexpr Limit kOperands{"operands of an instruction or elements of a list", 1 << 13};
inline constexpr Limit kRegisters{"registers used by a function", 1 << 20};
inline constexpr Limit kVariables{"variables and parameters in a module", 1 << 21};
inline constexpr Limit kVariableBytes{"bytes in a variable", uint64_t{1} << 36};
inline constexpr Limit kAlignment{"bytes of alignment", 1 << 16};
inline constexpr Limit kInitialisedBytes{"bytes of initialised data", 256 << 20};
inline constexpr Limit kDynamicStackBytes{"bytes that a function takes with alloca", 16 << 10};
inline constexpr Limit kPassedBytes{"bytes that a call passes, or that it returns", 64 << 10};

// Ours too, for a kernel and all that it can call. They are met when it is compiled.
inline constexpr Limit kKernelOperations{"LLVM instructions in a kernel and its callees", 1 << 22};
inline constexpr Limit kThreadLocalBytes{"bytes of local memory in a kernel and its callees",
                                         3 << 20};

// An H100's.
inline constexpr Limit kParameterBytes{"bytes of parameters of a kernel", 32764};
inline constexpr Limit kStaticSharedBytes{"bytes of static shared memory", 48 << 10};
inline constexpr Limit kConstantBytes{"bytes of constant memory", 64 << 10};
inline constexpr Limit kLocalBytes{"bytes of local memory in a function", 512 << 10};

inline constexpr Limit kLimits[] = {
    kTextBytes,         kNesting,       kFunctions,        kInstructions,     kOperands,
    kRegisters,         kVariables,     kVariableBytes,    kAlignment,        kInitialisedBytes,
    kDynamicStackBytes, kPassedBytes,   kKernelOperations, kThreadLocalBytes, kParameterBytes,
    kStaticSharedBytes, kConstantBytes, kLocalBytes};

} // namespace cuweft::ptx
