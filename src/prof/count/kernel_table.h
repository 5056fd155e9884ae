// What the PTX says of each site of a kernel. It is worked out once, so that while the kernel runs
// a basic block needs only to be counted.
#pragma once

#include "analysis/kernel.h"
#include "prof/model/instruction_cost.h"

#include <optional>

namespace cuweft::prof {

inline constexpr uint32_t kNoSite = ~uint32_t{0};

// One PTX instruction.
struct Step {
  enum class Role : uint8_t {
    Other,
    Load,
    Store,
    Barrier,
    Branch,
    BulkCopy,
    AsyncProduct,
    Texture
  };

  Role role = Role::Other;
  InstructionCost cost;
  std::optional<Metric> arithmetic;
  bool isReduction = false;  // An atomic whose result nothing uses.
  bool isCombinable = false; // An atomic that the assembler makes once for lanes at one address.
  uint32_t guardSite = kNoSite;
  uint32_t line = 0;                      // In KernelTable::lines.
  std::vector<uint32_t> sources, results; // Registers, numbered through all functions.
};

struct KernelTable {
  struct Site {
    abi::Site facts;
    uint32_t step;
    uint32_t endStep; // Where the basic block of a Reached site ends.
  };

  KernelTable(const analysis::Kernel &kernel, std::span<const abi::Site> given);

  std::vector<Site> sites;
  std::vector<Step> steps;
  std::vector<SourceLine> lines;
  uint32_t registers = 0;
};

} // namespace cuweft::prof
