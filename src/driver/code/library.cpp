#include "driver/code/library.h"

#include "driver/code/image.h"

#include <algorithm>

namespace cuweft::driver {

Function &LibraryKernel::functionIn(Context &context) const {
  return *library.moduleIn(context).functions()[index];
}

Library::Library(std::shared_ptr<const cpu::Program> program, int device)
    : ptx_(program->ptx()), unclaimed_(std::move(program)), unclaimedDevice_(device) {
  for (const cpu::Kernel &kernel : unclaimed_->kernels())
    kernels_.push_back(std::make_shared<LibraryKernel>(*this, kernels_.size(), kernel));
  for (const cpu::Variable &variable : unclaimed_->variables())
    if (isManaged(variable)) registered_.add(managed_.emplace_back(variable), nullptr, device);
}

Library::~Library() {
  for (const std::shared_ptr<Module> &module : modules()) module->withdraw();
}

std::vector<std::shared_ptr<Module>> Library::modules() const {
  std::vector<std::shared_ptr<Module>> loaded;
  for (const auto &[context, module] : modules_)
    if (!module.expired()) loaded.push_back(module.lock());
  return loaded;
}

Module *Library::findModuleIn(const Context &context) const {
  const auto entry = modules_.find(&context);
  return entry == modules_.end() ? nullptr : entry->second.lock().get();
}

Module &Library::moduleIn(Context &context) {
  if (Module *module = findModuleIn(context)) return *module;

  std::shared_ptr<const cpu::Program> program;
  if (context.device() == unclaimedDevice_) program = std::move(unclaimed_);
  if (!program) {
    const std::shared_ptr<Library> self = share();
    JitOptions options;
    program = loadProgram(ptx_, context.device(), options, managed_);
    // Other threads have had their turn.
    from(handle());
    context.requireUsable();
    if (Module *module = findModuleIn(context)) return *module;
  }
  const auto module = std::make_shared<Module>(context, std::move(program), true);
  for (const std::shared_ptr<LibraryKernel> &kernel : kernels_)
    module->functions()[kernel->index]->attributes = kernel->attributesByDevice[context.device()];
  module->publish(&context);
  modules_[&context] = module;
  return *module;
}

} // namespace cuweft::driver
