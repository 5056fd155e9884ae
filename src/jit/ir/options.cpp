#include "jit/ir/options.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace cuweft::jit {
namespace {

constexpr std::string_view kNames[] = {
    "shapes",           "lane-groups",      "inductions",         "unrolling",
    "contiguity-tests", "fused-accesses",   "interleaved-locals", "float-division",
    "combined-atomics", "recomputation",    "block-loops",        "region-copies",
    "prefetching",      "grid-lockstep",    "serial-lanes",       "affine-division",
    "inlining",         "narrow-stretches", "butterflies",        "whole-warps",
};
static_assert(std::size(kNames) == size_t(Optimisation::Count));

} // namespace

std::span<const std::string_view> optimisationNames() { return kNames; }

void Options::disable(std::string_view names) {
  while (!names.empty()) {
    const std::string_view name = names.substr(0, names.find(','));
    names.remove_prefix(std::min(names.size(), name.size() + 1));
    if (name == "all")
      disabled.set();
    else if (const auto *found = std::ranges::find(kNames, name); found != std::end(kNames))
      disabled.set(found - kNames);
    else
      throw Refusal(fmt::format("CUWEFT_DISABLE names '{}', which is none of: all, {}", name,
                                fmt::join(kNames, ", ")));
  }
}

} // namespace cuweft::jit
