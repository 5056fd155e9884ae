// The arrays in a block's shared memory.
#pragma once

#include "check/code/facts.h"
#include "cpu/program/launch.h"

namespace cuweft::check {

class SharedLayout {
public:
  SharedLayout(const KernelFacts &kernel, const cpu::Launch &launch);

  // As offsets. The last is the dynamic one.
  const Ranges &arrays() const { return arrays_; }
  size_t dynamicArray() const { return arrays_.size() - 1; }
  uint64_t bytes() const { return arrays_.back().end; }
  size_t arrayNearest(uint64_t offset) const;

  // "shared 'tile', which has 256 bytes"
  std::string describeArray(size_t array) const;
  // "at offset 8 of shared 'tile', ..."
  std::string describePlace(uint64_t offset) const;

private:
  const KernelFacts &kernel_;
  Ranges arrays_;
};

} // namespace cuweft::check
