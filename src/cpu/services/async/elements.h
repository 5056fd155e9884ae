// What bulk copies do to the elements that they move.
#pragma once

#include "abi/async.h"

#include <span>

namespace cuweft::cpu {

// For what lies outside a tensor.
void fillOutside(std::span<std::byte> to, bool withNan);

// From a tensor to shared memory.
void loadElements(abi::TensorElement element, std::span<std::byte> to, const std::byte *from);

bool canReduce(abi::Reduction reduction, abi::TensorElement element);
// Each element changes atomically.
void reduceElements(abi::Reduction reduction, abi::TensorElement element, std::span<std::byte> to,
                    const std::byte *from);

} // namespace cuweft::cpu
