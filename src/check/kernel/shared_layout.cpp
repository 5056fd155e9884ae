#include "check/kernel/shared_layout.h"

#include "check/memory/regions.h"

#include <fmt/core.h>

namespace cuweft::check {

SharedLayout::SharedLayout(const KernelFacts &kernel, const cpu::Launch &launch)
    : kernel_(kernel), arrays_(kernel.staticShared) {
  const uint64_t start = launch.kernel->dynamicSharedOffset;
  arrays_.push_back({start, start + launch.dynamicSharedBytes});
}

size_t SharedLayout::arrayNearest(uint64_t offset) const {
  const auto distanceTo = [&](Range array) {
    return offset < array.start ? 2 * (array.start - offset) + abi::kSharedStride
                                : offset - std::min(offset, array.end - 1);
  };
  const bool hasNoDynamic = arrays_.back().isEmpty() && arrays_.size() > 1;
  const std::span arrays(arrays_.data(), arrays_.size() - hasNoDynamic);
  return std::ranges::min_element(arrays, {}, distanceTo) - arrays.begin();
}

std::string SharedLayout::describeArray(size_t array) const {
  const std::string size = counted(arrays_[array].size(), "byte");
  for (const VariableFacts &variable : kernel_.variables)
    if (!variable.shared.isEmpty() && variable.shared.start == arrays_[array].start)
      return fmt::format("shared '{}', which has {}", variable.name, size);
  return fmt::format("dynamic shared memory, which has {}", size);
}

std::string SharedLayout::describePlace(uint64_t offset) const {
  const size_t array = arrayNearest(offset);
  return describePosition({offset, offset + 1}, arrays_[array], describeArray(array));
}

} // namespace cuweft::check
