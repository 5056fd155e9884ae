#include "driver/code/library.h"

#include "driver/api.h"
#include "driver/code/image.h"

#include <algorithm>

namespace cuweft::driver {
namespace {

template <class Image>
void load(CUlibrary *library, const Image &image, JitOptions options,
          std::span<const CUlibraryOption> libraryOptions) {
  require(library && (libraryOptions.empty() || libraryOptions.data()));
  for (const CUlibraryOption option : libraryOptions)
    if (option != CU_LIBRARY_BINARY_IS_PRESERVED) refuse("unified function and data tables");
  const Context *context = Context::currentIfAny();
  const int device = context ? context->device() : 0;
  *library = std::make_shared<Library>(loadProgram(ptxOf(image, options), device, options), device)
                 ->publish();
}

} // namespace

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

void api::cuLibraryLoadData(CUlibrary *library, const void *image, CUjit_option *options,
                            void **values, unsigned optionCount, CUlibraryOption *libraryOptions,
                            void **, unsigned libraryOptionCount) {
  load(library, image, {optionCount, options, values}, {libraryOptions, libraryOptionCount});
}

void api::cuLibraryLoadFromFile(CUlibrary *library, const char *path, CUjit_option *options,
                                void **values, unsigned optionCount,
                                CUlibraryOption *libraryOptions, void **,
                                unsigned libraryOptionCount) {
  load(library, std::string_view(readImageFile(path)), {optionCount, options, values},
       {libraryOptions, libraryOptionCount});
}

void api::cuLibraryUnload(CUlibrary library) { Library::from(library).withdraw(); }

void api::cuLibraryGetKernel(CUkernel *kernel, CUlibrary library, const char *name) {
  const auto kernels = Library::from(library).kernels();
  require(kernel && name);
  const auto found = std::ranges::find(kernels, std::string_view(name), &LibraryKernel::name);
  require(found != kernels.end(), CUDA_ERROR_NOT_FOUND);
  *kernel = (*found)->handle();
}

void api::cuLibraryGetKernelCount(unsigned *count, CUlibrary library) {
  required(count) = Library::from(library).kernels().size();
}

void api::cuLibraryEnumerateKernels(CUkernel *kernels, unsigned capacity, CUlibrary library) {
  listHandles(kernels, capacity, Library::from(library).kernels());
}

void api::cuLibraryGetModule(CUmodule *module, CUlibrary library) {
  required(module) = Library::from(library).moduleIn(Context::current()).handle();
}

void api::cuLibraryGetGlobal(CUdeviceptr *pointer, size_t *bytes, CUlibrary library,
                             const char *name) {
  const Module &module = Library::from(library).moduleIn(Context::current());
  api::cuModuleGetGlobal(pointer, bytes, module.handle(), name);
}

void api::cuLibraryGetManaged(CUdeviceptr *pointer, size_t *bytes, CUlibrary library,
                              const char *name) {
  const auto variables = Library::from(library).managedVariables();
  require(name);
  const auto found = std::ranges::find(variables, std::string_view(name), &cpu::Variable::name);
  describeVariable(found == variables.end() ? nullptr : &*found, pointer, bytes);
}

void api::cuKernelGetFunction(CUfunction *function, CUkernel kernel) {
  required(function) = LibraryKernel::from(kernel).functionIn(Context::current()).handle();
}

void api::cuKernelGetLibrary(CUlibrary *library, CUkernel kernel) {
  required(library) = LibraryKernel::from(kernel).library.handle();
}

void api::cuKernelGetName(const char **name, CUkernel kernel) {
  required(name) = LibraryKernel::from(kernel).name.c_str();
}

void api::cuKernelGetParamInfo(CUkernel kernel, size_t index, size_t *offset, size_t *bytes) {
  describeParameter(LibraryKernel::from(kernel).parameters, index, offset, bytes);
}

void api::cuKernelGetAttribute(int *value, CUfunction_attribute attribute, CUkernel kernel,
                               CUdevice device) {
  const int ordinal = Device::from(device).ordinal;
  required(value) = LibraryKernel::from(kernel).attributesByDevice[ordinal].get(attribute);
}

void api::cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel,
                               CUdevice device) {
  LibraryKernel &changed = LibraryKernel::from(kernel);
  changed.attributesByDevice[Device::from(device).ordinal].set(attribute, value);
  for (const std::shared_ptr<Module> &module : changed.library.modules())
    if (module->context().device() == device)
      module->functions()[changed.index]->attributes.set(attribute, value);
}

void api::cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache config, CUdevice device) {
  LibraryKernel::from(kernel);
  Device::from(device);
  require(unsigned(config) <= CU_FUNC_CACHE_PREFER_EQUAL);
}

} // namespace cuweft::driver
