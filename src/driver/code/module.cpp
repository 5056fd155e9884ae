#include "driver/code/module.h"

#include "driver/api.h"
#include "driver/code/image.h"

namespace cuweft::driver {
namespace {

template <class Image> void load(CUmodule *module, const Image &image, JitOptions options) {
  Context &context = Context::current();
  require(module);
  auto program = loadProgram(ptxOf(image, options), context.device(), options);
  context.requireUsable();
  *module = std::make_shared<Module>(context, std::move(program), false)->publish(&context);
}

} // namespace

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

void describeVariable(const cpu::Variable *variable, CUdeviceptr *pointer, size_t *bytes) {
  require(variable, CUDA_ERROR_NOT_FOUND);
  require(pointer || bytes);
  setOptional(pointer, variable->address);
  setOptional(bytes, variable->bytes);
}

void api::cuModuleLoad(CUmodule *module, const char *path) {
  Context::current();
  load(module, std::string_view(readImageFile(path)), {});
}

void api::cuModuleLoadData(CUmodule *module, const void *image) { load(module, image, {}); }

void api::cuModuleLoadFatBinary(CUmodule *module, const void *image) { load(module, image, {}); }

void api::cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned optionCount,
                             CUjit_option *options, void **values) {
  load(module, image, {optionCount, options, values});
}

void api::cuModuleUnload(CUmodule module) {
  Module &unloaded = Module::resolve(module);
  require(!unloaded.isOfLibrary(), CUDA_ERROR_NOT_PERMITTED);
  unloaded.withdraw();
}

void api::cuModuleGetLoadingMode(CUmoduleLoadingMode *mode) {
  required(mode) = CU_MODULE_LAZY_LOADING;
}

void api::cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  const Module &loaded = Module::resolve(module);
  require(function && name);
  const cpu::Kernel *kernel = loaded.program().findKernel(name);
  require(kernel, CUDA_ERROR_NOT_FOUND);
  *function = loaded.functions()[kernel - loaded.program().kernels().data()]->handle();
}

void api::cuModuleGetFunctionCount(unsigned *count, CUmodule module) {
  required(count) = Module::resolve(module).functions().size();
}

void api::cuModuleEnumerateFunctions(CUfunction *functions, unsigned capacity, CUmodule module) {
  listHandles(functions, capacity, Module::resolve(module).functions());
}

void api::cuModuleGetGlobal(CUdeviceptr *pointer, size_t *bytes, CUmodule module,
                            const char *name) {
  require(name);
  describeVariable(Module::resolve(module).program().findVariable(name), pointer, bytes);
}

} // namespace cuweft::driver
