// The CPU that code is generated for.
#pragma once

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

  // Whether the CPU has masked loads and stores of every element size, gathers and scatters.
  bool hasMaskRegisters() const { return hasMaskRegisters_; }

  // Takes over a module that has no primitives or address spaces left.
  void optimise(llvm::Module &module, std::string_view pipeline) const;
  std::string assembly(llvm::Module &module) const;
  std::string sharedObject(llvm::Module &module) const;

private:
  std::unique_ptr<llvm::TargetMachine> machine_;
  bool hasMaskRegisters_ = false;
};

} // namespace cuweft::jit
