// Where the values of one PTX function come from and go, whatever the order of its instructions.
#pragma once

#include "ptx/layout.h"

#include <set>

namespace cuweft::analysis {

// What an address was computed from. It tells an overrun from an access to the next array.
struct Origin {
  enum class Kind : uint8_t { Unset, None, Variable, Parameter, Argument, Mixed };

  Kind kind = Kind::Unset;
  // Of the variable in its module, of a device function's argument, or the offset among the
  // kernel's parameters.
  uint32_t index = 0;
  // The compiler makes one variable of a function's local arrays. This is where one of them starts.
  std::optional<uint32_t> arrayStart;

  friend bool operator==(Origin, Origin) = default;
};

// How much a value matters.
enum class Use : uint8_t { Dead, Perhaps, Copied, Computed };

class Origins {
public:
  Origins(const ptx::Module &module, const ptx::KernelLayout &layout,
          const ptx::Function &function);

  Origin of(const ptx::Operand &operand) const;
  // Of each argument of the call at this position.
  std::vector<Origin> ofArguments(uint32_t position) const;
  // Where the next local array starts, among those whose address is taken.
  uint64_t endOfArray(uint32_t start) const;

private:
  Origin resultOf(const ptx::Instruction &instruction) const;
  void findArguments();
  void findLocalArrays(const ptx::Function &function);
  std::optional<int64_t> slotOf(const ptx::Operand &address) const;
  bool isFrame(const ptx::Operand &operand) const;
  std::optional<uint32_t> arrayStartedBy(const ptx::Instruction &instruction) const;

  const ptx::Module &module_;
  const ptx::KernelLayout &layout_;
  const ptx::Function &function_;
  std::vector<Origin> registers_;
  std::set<uint32_t> frameRegisters_, arrayStarts_;
  std::map<int64_t, Origin>
      arguments_; // Unoptimised code keeps them at these offsets in the frame.
};

// For each register.
std::vector<Use> findUses(const ptx::Function &function);

} // namespace cuweft::analysis
