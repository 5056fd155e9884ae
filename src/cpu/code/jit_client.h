// Has kernels compiled by the cuweft-jit program, which keeps LLVM out of the user's process.
#pragma once

#include "abi/jit_protocol.h"

#include <array>
#include <stdexcept>

namespace cuweft::cpu {

struct JitRequest {
  abi::Variant variant;
  std::string_view cpu, disabledOptimisations, kernel, ptx;
  std::string_view ptxDigest;

  // The fields that go before the PTX.
  std::array<std::string_view, 4> settings() const {
    const std::string_view variantBytes(reinterpret_cast<const char *>(&variant), sizeof variant);
    return {variantBytes, cpu, disabledOptimisations, kernel};
  }
};

struct JitError : std::runtime_error {
  using runtime_error::runtime_error;
};

// The JIT itself has failed, rather than refused the kernel.
struct JitCrash : JitError {
  using JitError::JitError;
};

// Returns a shared object's bytes. Throws JitError.
std::string compileKernel(const JitRequest &request);

// Text that differs between builds of the JIT.
const std::string &jitIdentity();

} // namespace cuweft::cpu
