// The CPU that code is generated for.
#pragma once

#include "jit/native/vector_unit.h"

#include <memory>
#include <string>

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace cuweft::jit {

class Target {
public:
  // `cpu` is "native" or one of LLVM's names. Throws Refusal if this machine cannot run its code.
  // Code for a debugger stays in its order, and its frames are not realigned.
  explicit Target(const std::string &cpu, bool forDebugger = false);
  ~Target();

  const VectorUnit &vectorUnit() const { return unit_; }

  // Takes over a module that has no primitives or address spaces left.
  void optimise(llvm::Module &module, std::string_view pipeline) const;
  std::string assembly(llvm::Module &module) const;
  std::string sharedObject(llvm::Module &module) const;

private:
  std::unique_ptr<llvm::TargetMachine> machine_;
  VectorUnit unit_;
};

} // namespace cuweft::jit
