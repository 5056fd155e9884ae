#include "driver/code/module.h"

namespace cuweft::driver {

RegisteredVariables::~RegisteredVariables() {
  for (const std::shared_ptr<Allocation> &allocation : allocations_) removeAllocation(*allocation);
}

void RegisteredVariables::add(const cpu::Variable &variable, Context *context, int device) {
  addAllocation(allocations_.emplace_back(std::make_shared<Allocation>(
      Allocation::Origin::Variable, context, device, variable.memory, variable.bytes)));
}

Module::Module(Context &context, std::shared_ptr<const cpu::Program> program, bool isOfLibrary)
    : context_(context), program_(std::move(program)), isOfLibrary_(isOfLibrary) {
  for (const cpu::Kernel &kernel : program_->kernels())
    functions_.push_back(std::make_shared<Function>(context, handle(), program_, kernel));
  for (const cpu::Variable &variable : program_->variables())
    if (!isOfLibrary || !isManaged(variable)) variables_.add(variable, &context, context.device());
}

// Launches that are still queued keep their functions, and those the program.
Module::~Module() {
  for (const std::shared_ptr<Function> &function : functions_) function->withdraw();
}

Module &Module::resolve(CUmodule handle) {
  Module &module = from(handle);
  module.context().requireUsable();
  return module;
}

} // namespace cuweft::driver
