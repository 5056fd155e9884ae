// Gives PTX its meaning, as the scalar IR that jit/ir/primitives.h describes.
#pragma once

#include "abi/observation.h"

#include <functional>
#include <memory>
#include <string_view>

namespace llvm {
class IRBuilderBase;
class LLVMContext;
class Module;
} // namespace llvm

namespace cuweft::ptx {
struct Function;
struct Module;
} // namespace cuweft::ptx

namespace cuweft::jit {

// The `void ()` function that a translated kernel becomes.
inline constexpr char kScalarKernelName[] = "weft_thread";

// May add code before the instruction at that position of the function's body.
using InstructionHook =
    std::function<void(llvm::IRBuilderBase &, const ptx::Function &, uint32_t position)>;

// Translates one kernel and, as internal functions, all that it can call. Instructions carry the
// source lines that the PTX gives them. Throws ptx::Error for what cannot be translated.
std::unique_ptr<llvm::Module> translate(const ptx::Module &module, std::string_view kernel,
                                        llvm::LLVMContext &context, abi::EventSet observed = 0,
                                        const InstructionHook &hook = {});

} // namespace cuweft::jit
