// Has kernels compiled by the cuweft-jit program, which keeps LLVM out of the user's process.
#pragma once

#include "abi/jit_protocol.h"

#include <chrono>
#include <stdexcept>

namespace cuweft::cpu {

struct JitError : std::runtime_error {
  using runtime_error::runtime_error;
};

// The JIT itself has failed, rather than refused the kernel.
struct JitCrash : JitError {
  using JitError::JitError;
};

struct JitOverBudget : JitError {
  using JitError::JitError;
};

// Each is a process of its own, so that no launch queues behind a compile that nobody waits for.
enum class Jit { Foreground, Background };

// Throws JitError.
abi::KernelCode askJit(Jit jit, const abi::JitRequest &request);

// Tells a user at a terminal what the program has been waiting for since kLongWait.
void announceLongWait(std::string_view kernel);
inline constexpr std::chrono::milliseconds kLongWait{2000};

// Text that differs between builds of the JIT, and of its LLVM.
const std::string &jitIdentity();

} // namespace cuweft::cpu
