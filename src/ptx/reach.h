// The part of a module that decides what code one kernel becomes.
#pragma once

#include "ptx/layout.h"

namespace cuweft::ptx {

// The global and constant variables that the kernel can name, by their indexes in order.
std::vector<uint32_t> deviceVariablesOf(const Module &module, const KernelLayout &layout);

// It outlasts the parsed module, and is cheap to make for kernels that are never launched.
class Reach {
public:
  Reach() = default;
  Reach(const Module &module, const KernelLayout &layout);

  // Text that is the same for two kernels only if they do the same. Edits elsewhere in the source
  // leave it alone, though they move lines and renumber labels. `text` is the module's.
  std::string fingerprint(std::string_view text) const;

private:
  std::string facts_;
  std::vector<TextRange> ranges_;
};

} // namespace cuweft::ptx
