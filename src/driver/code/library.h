// PTX that belongs to no context. Each context that uses it gets a module of its own, and they
// share only the managed variables.
#pragma once

#include "driver/code/module.h"

namespace cuweft::driver {

class Library;

class LibraryKernel final : public Handled<LibraryKernel, CUkernel> {
public:
  LibraryKernel(Library &library, size_t index, const cpu::Kernel &kernel)
      : library(library), index(index), name(kernel.name), parameters(kernel.parameters),
        attributesByDevice(Device::count(), FunctionAttributes(kernel)) {}

  Function &functionIn(Context &context) const;

  Library &library;
  const size_t index;
  const std::string name;
  const std::vector<cpu::Kernel::Parameter> parameters;
  // What its functions start with.
  std::vector<FunctionAttributes> attributesByDevice;
};

class Library final : public Handled<Library, CUlibrary> {
public:
  // The program was loaded to check the PTX. The first context on its device takes it over.
  Library(std::shared_ptr<const cpu::Program> program, int device);
  ~Library() override;

  std::span<const std::shared_ptr<LibraryKernel>> kernels() const { return kernels_; }
  std::span<const cpu::Variable> managedVariables() const { return managed_; }

  // May let go of the driver's lock, to load it.
  Module &moduleIn(Context &context);
  std::vector<std::shared_ptr<Module>> modules() const;

private:
  Module *findModuleIn(const Context &context) const;

  const std::string ptx_;
  std::shared_ptr<const cpu::Program> unclaimed_;
  const int unclaimedDevice_;
  std::vector<std::shared_ptr<LibraryKernel>> kernels_;
  std::vector<cpu::Variable> managed_;
  RegisteredVariables registered_;
  // Each ends with its context.
  std::map<const Context *, std::weak_ptr<Module>> modules_;
};

} // namespace cuweft::driver
