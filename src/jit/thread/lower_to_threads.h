// The thread executor's compiler: the scalar IR as it is, with each thread on a fiber of its own.
#pragma once

#include "abi/kernel.h"

namespace llvm {
class Function;
}

namespace cuweft::jit {

// Replaces primitives and address spaces in the whole module. Returns an abi::ThreadsEntry, and
// fills in what `info` says about it.
llvm::Function *lowerToThreads(llvm::Function &kernel, abi::KernelInfo &info);

} // namespace cuweft::jit
