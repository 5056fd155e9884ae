// PTX as loaded in one context.
#pragma once

#include "driver/code/function.h"
#include "driver/memory/allocation.h"

namespace cuweft::driver {

// Keeps variables in the register of allocations, so that programs can copy to and from them.
class RegisteredVariables {
public:
  RegisteredVariables() = default;
  RegisteredVariables(const RegisteredVariables &) = delete;
  ~RegisteredVariables();

  void add(const cpu::Variable &variable, Context *context, int device);

private:
  std::vector<std::shared_ptr<Allocation>> allocations_;
};

class Module final : public Handled<Module, CUmodule> {
public:
  // A library's module leaves its managed variables to the library.
  Module(Context &context, std::shared_ptr<const cpu::Program> program, bool isOfLibrary);
  ~Module() override;

  // Fails if the module's context is not usable.
  static Module &resolve(CUmodule handle);

  Context &context() const { return context_; }
  bool isOfLibrary() const { return isOfLibrary_; }
  const cpu::Program &program() const { return *program_; }
  // In the order of the program's kernels.
  std::span<const std::shared_ptr<Function>> functions() const { return functions_; }

  // The texture and surface references that the program has asked for.
  std::map<const cpu::Variable *, std::shared_ptr<Object>> references;

private:
  Context &context_;
  std::shared_ptr<const cpu::Program> program_;
  bool isOfLibrary_;
  std::vector<std::shared_ptr<Function>> functions_;
  RegisteredVariables variables_;
};

inline bool isManaged(const cpu::Variable &variable) {
  return variable.memory->kind() == cpu::MemoryKind::Managed;
}

} // namespace cuweft::driver
