// From a kernel's PTX to native code.
#pragma once

#include "jit/options.h"

#include <functional>

namespace cuweft::ptx {
struct Module;
}

namespace cuweft::jit {

// The stages whose outcome can be looked at, in order.
inline constexpr std::string_view kStages[] = {"translated", "scalar", "lowered", "optimised",
                                               "assembly"};

struct Inspector {
  std::function<bool(std::string_view stage)> wants = [](std::string_view) { return false; };
  std::function<void(std::string_view stage, const std::string &text)> show;
};

// Returns a shared object as abi/kernel.h describes. Throws Refusal or ptx::Error.
std::string compile(const ptx::Module &module, std::string_view kernel, const Options &options,
                    const Inspector &inspector = {});

} // namespace cuweft::jit
