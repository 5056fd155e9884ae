// The warp executor's compiler: turns what one thread does into what 32 lanes do.
#pragma once

#include "abi/kernel.h"
#include "jit/ir/options.h"

namespace llvm {
class Function;
}

namespace cuweft::jit {

// Replaces the kernel, whose loops are structured, by an entry of the kind that it leaves in
// `info`. Throws Refusal.
llvm::Function *widen(llvm::Function &kernel, const Options &options, abi::KernelInfo &info);

} // namespace cuweft::jit
