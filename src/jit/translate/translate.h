// Gives PTX its meaning, as the scalar IR that jit/ir/primitives.h describes.
#pragma once

#include "abi/observation.h"

#include <memory>
#include <string_view>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace cuweft::ptx {
struct Module;
}

namespace cuweft::jit {

// The `void ()` function that a translated kernel becomes.
inline constexpr char kScalarKernelName[] = "weft_thread";

// Translates one kernel and, as internal functions, all that it can call. Instructions carry the
// source lines that the PTX gives them. Throws ptx::Error for what cannot be translated.
std::unique_ptr<llvm::Module> translate(const ptx::Module &module, std::string_view kernel,
                                        llvm::LLVMContext &context, abi::EventSet observed = 0);

} // namespace cuweft::jit
