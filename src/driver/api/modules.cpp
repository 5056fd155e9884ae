// Loading code, and finding kernels and variables in it.
#include "driver/api/api.h"
#include "driver/code/image.h"
#include "driver/code/library.h"
#include "driver/streams/capture.h"

#include <algorithm>

namespace cuweft::driver {
namespace {

template <class Image> void loadModule(CUmodule *module, const Image &image, JitOptions options) {
  Context &context = Context::current();
  require(module);
  auto program = loadProgram(ptxOf(image, options), context.device(), options);
  context.requireUsable();
  *module = std::make_shared<Module>(context, std::move(program), false)->publish(&context);
}

template <class Image>
void loadLibrary(CUlibrary *library, const Image &image, JitOptions options,
                 std::span<const CUlibraryOption> libraryOptions) {
  require(library && (libraryOptions.empty() || libraryOptions.data()));
  for (const CUlibraryOption option : libraryOptions)
    if (option != CU_LIBRARY_BINARY_IS_PRESERVED) refuse("unified function and data tables");
  const Context *context = Context::currentIfAny();
  const int device = context ? context->device() : 0;
  *library = std::make_shared<Library>(loadProgram(ptxOf(image, options), device, options), device)
                 ->publish();
}

void describeVariable(const cpu::Variable *variable, CUdeviceptr *pointer, size_t *bytes) {
  require(variable, CUDA_ERROR_NOT_FOUND);
  require(pointer || bytes);
  setOptional(pointer, variable->address);
  setOptional(bytes, variable->bytes);
}

template <class Handle, class Objects>
void listHandles(Handle *handles, unsigned capacity, const Objects &objects) {
  require(handles);
  for (size_t index = 0; index < std::min<size_t>(capacity, objects.size()); ++index)
    handles[index] = objects[index]->handle();
}

} // namespace

void api::cuModuleLoad(CUmodule *module, const char *path) {
  Context::current();
  loadModule(module, std::string_view(readImageFile(path)), {});
}

void api::cuModuleLoadData(CUmodule *module, const void *image) { loadModule(module, image, {}); }

void api::cuModuleLoadFatBinary(CUmodule *module, const void *image) {
  loadModule(module, image, {});
}

void api::cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned optionCount,
                             CUjit_option *options, void **values) {
  loadModule(module, image, {optionCount, options, values});
}

void api::cuModuleUnload(CUmodule module) {
  Capture::forbidUnsafeCall();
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

void api::cuLibraryLoadData(CUlibrary *library, const void *image, CUjit_option *options,
                            void **values, unsigned optionCount, CUlibraryOption *libraryOptions,
                            void **, unsigned libraryOptionCount) {
  loadLibrary(library, image, {optionCount, options, values}, {libraryOptions, libraryOptionCount});
}

void api::cuLibraryLoadFromFile(CUlibrary *library, const char *path, CUjit_option *options,
                                void **values, unsigned optionCount,
                                CUlibraryOption *libraryOptions, void **,
                                unsigned libraryOptionCount) {
  loadLibrary(library, std::string_view(readImageFile(path)), {optionCount, options, values},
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
