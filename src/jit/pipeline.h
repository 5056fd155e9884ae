// From a kernel's PTX to the code of its two tiers.
#pragma once

#include "jit/ir/options.h"

#include <functional>

namespace cuweft::ptx {
struct Module;
}

namespace cuweft::jit {

// Sees each stage's outcome, if it wants to. In order, they are translated, scalar, lowered,
// bytecode, optimised, split, assembly and object. The last has no text.
struct Inspector {
  std::function<bool(std::string_view stage)> wants = [](std::string_view) { return false; };
  std::function<void(std::string_view stage, const std::string &text)> show;
};

// Gives the first tier, or else a shared object at once. Throws Refusal or ptx::Error.
abi::KernelCode prepare(const ptx::Module &module, std::string_view kernel, const Options &options,
                        const Inspector &inspector = {});

// Makes a shared object of a first tier's bitcode: of the whole kernel, or of the continuation for
// one of its loops.
std::string optimise(std::string_view bitcode, std::optional<uint32_t> loop, const Options &options,
                     const Inspector &inspector = {});

} // namespace cuweft::jit
