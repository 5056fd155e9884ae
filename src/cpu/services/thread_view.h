// How one thread sees memory through generic pointers.
#pragma once

#include "abi/device.h"
#include "cpu/memory/view.h"

#include <cstddef>

namespace cuweft::cpu {

struct ThreadView {
  const View &device;
  const std::byte *local;
  uint64_t localBytes;

  const char *resolve(uint64_t pointer) const {
    const uint64_t offset = pointer - abi::kLocalWindow;
    if (offset < localBytes) return reinterpret_cast<const char *>(local + offset);
    return device.resolve<const char>(pointer);
  }
};

} // namespace cuweft::cpu
