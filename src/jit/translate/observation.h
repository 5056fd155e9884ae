// Emits the events of abi/observation.h. They are there before any pass has run, so that a tool
// sees what the PTX says rather than what the optimiser has left.
#pragma once

#include "abi/observation.h"

#include <llvm/ADT/ArrayRef.h>

#include <vector>

namespace llvm {
class IRBuilderBase;
class Module;
class Value;
} // namespace llvm

namespace cuweft::jit {

class Observation {
public:
  explicit Observation(abi::EventSet wanted) : wanted_(wanted) {}

  bool wants(abi::EventKind kind) const { return wanted_ & abi::setOf(kind); }
  // Says which instruction the next sites belong to.
  void moveTo(uint32_t function, uint32_t instruction);
  // Does nothing unless the kind is wanted. The words are integers.
  void emit(llvm::IRBuilderBase &builder, abi::Site site, llvm::ArrayRef<llvm::Value *> words = {});
  // For an event that a service gives. Returns the site's index.
  uint32_t addSite(abi::Site site);
  void exportSites(llvm::Module &module) const;

private:
  abi::EventSet wanted_;
  uint32_t function_ = 0, instruction_ = 0;
  std::vector<abi::Site> sites_;
};

} // namespace cuweft::jit
