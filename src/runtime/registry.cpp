#include "runtime/registry.h"

#include "loader/driver_choice.h"
#include "runtime/contexts.h"
#include "runtime/device_queue.h"
#include "runtime/driver.h"
#include "support/environment.h"
#include "support/immortal.h"

#include <dlfcn.h>
#include <shared_mutex>
#include <unordered_map>

namespace cuweft::runtime {
namespace {

using Kind = Symbol::Kind;

// What Clang's constructor registers.
struct ImageWrapper {
  int magic, version;
  const void *image;
};

// The handle of one source's device code.
struct Registration {
  std::shared_ptr<Module> module;
  std::vector<const void *> addresses;
};

struct Registry {
  std::shared_mutex mutex;
  std::unordered_map<const void *, Symbol> symbols;
  // By the address of the program or shared library.
  std::unordered_map<const void *, std::weak_ptr<Module>> linkedModules;
  // A managed variable is registered by its slot, but programs name it by its memory.
  std::unordered_map<const void *, const void *> slotsByMemory;
};

std::shared_ptr<Module> linkedModuleFor(const void *image) {
  Dl_info file = {};
  dladdr(image, &file);
  Registry &registry = immortal<Registry>();
  const std::lock_guard lock(registry.mutex);
  std::weak_ptr<Module> &known = registry.linkedModules[file.dli_fbase];
  std::shared_ptr<Module> module = known.lock();
  if (!module) known = module = std::make_shared<Module>();
  return module;
}

void add(Registration &source, const void *address, Kind kind, const char *name,
         bool readsNormalized = false) {
  Registry &registry = immortal<Registry>();
  const std::lock_guard lock(registry.mutex);
  // Sources that instantiate the same template share one host address. Any of their copies will do.
  const auto [place, isNew] = registry.symbols.try_emplace(address);
  if (!isNew) return;
  Symbol &symbol = place->second;
  symbol.kind = kind;
  symbol.module = source.module;
  symbol.name = name;
  symbol.readsNormalized = readsNormalized;
  source.addresses.push_back(address);
}

Symbol *findManaged(const void *memory) {
  Registry &registry = immortal<Registry>();
  std::shared_lock lock(registry.mutex);
  const auto found = registry.slotsByMemory.find(memory);
  if (found == registry.slotsByMemory.end()) return nullptr;
  const void *slot = found->second;
  lock.unlock();
  return findSymbol(slot);
}

DeviceRange locate(const Symbol &variable) {
  auto &find =
      variable.kind == Kind::Managed ? driver::cuLibraryGetManaged : driver::cuLibraryGetGlobal;
  DeviceRange range;
  const cudaError_t result = find.attempt(reinterpret_cast<void **>(&range.start), &range.bytes,
                                          variable.module->library(), variable.name);
  check(result == cudaErrorSymbolNotFound ? cudaErrorInvalidSymbol : result);
  return range;
}

void *loadManaged(void **slot) {
  const Symbol *variable = findSymbol(slot);
  require(variable != nullptr, cudaErrorInvalidSymbol);
  ensureContext();
  void *memory = locate(*variable).start;
  Registry &registry = immortal<Registry>();
  const std::lock_guard lock(registry.mutex);
  registry.slotsByMemory[memory] = slot;
  std::atomic_ref(*slot).store(memory, std::memory_order_release);
  return memory;
}

} // namespace

Symbol *findSymbol(const void *address) {
  Registry &registry = immortal<Registry>();
  const std::shared_lock lock(registry.mutex);
  const auto found = registry.symbols.find(address);
  return found == registry.symbols.end() ? nullptr : &found->second;
}

CUkernel kernelOf(const void *kernel) {
  require(kernel != nullptr, cudaErrorInvalidDeviceFunction);
  Symbol *symbol = findSymbol(kernel);
  if (!symbol) return twin<CUkernel>(kernel); // The driver refuses it if it is no handle either.
  CUkernel handle = symbol->kernel.load(std::memory_order_acquire);
  if (handle) return handle;

  require(symbol->kind == Kind::Kernel, cudaErrorInvalidDeviceFunction);
  const cudaError_t result =
      driver::cuLibraryGetKernel.attempt(&handle, symbol->module->library(), symbol->name);
  check(result == cudaErrorSymbolNotFound ? cudaErrorInvalidDeviceFunction : result);
  symbol->launchesKernels = usesLaunchQueue(*symbol->module, symbol->name);
  return symbol->kernel = handle;
}

CUfunction functionOf(const void *kernel) {
  CUfunction function = nullptr;
  driver::cuKernelGetFunction(&function, kernelOf(kernel));
  return function;
}

const void *stubOf(CUkernel kernel, CUfunction function) {
  Registry &registry = immortal<Registry>();
  const std::shared_lock lock(registry.mutex);
  for (const auto &[address, symbol] : registry.symbols) {
    const CUkernel loaded = symbol.kernel;
    if (!loaded) continue;
    CUfunction inContext = nullptr;
    if (!kernel) driver::cuKernelGetFunction.attempt(&inContext, loaded);
    if (kernel ? loaded == kernel : inContext == function) return address;
  }
  return nullptr;
}

DeviceRange variableAt(const void *symbol) {
  const Symbol *variable = findSymbol(symbol);
  if (!variable) variable = findManaged(symbol);
  require(variable && (variable->kind == Kind::Variable || variable->kind == Kind::Managed),
          cudaErrorInvalidSymbol);
  return locate(*variable);
}

// The compiler's calls. Their names and parameters are fixed by Clang's code generation.
#pragma GCC visibility push(default)
extern "C" {

Registration *__cudaRegisterFatBinary(const ImageWrapper *wrapper) {
  const std::optional<Image> image = readImage(wrapper->image);
  if (image) loader::announceDeviceCode(image->root, image->ptx);
  auto *source = new Registration{image && image->relocatable ? linkedModuleFor(wrapper)
                                                              : std::make_shared<Module>()};
  source->module->add(image);
  return source;
}

void __cudaRegisterFatBinaryEnd(Registration *) {}

void __cudaUnregisterFatBinary(Registration *source) {
  // The module goes last, outside the lock: unloading it waits for its kernels.
  const std::unique_ptr<Registration> owner(source);
  Registry &registry = immortal<Registry>();
  const std::lock_guard lock(registry.mutex);
  for (const void *address : source->addresses) registry.symbols.erase(address);
  std::erase_if(registry.slotsByMemory,
                [&](const auto &entry) { return !registry.symbols.contains(entry.second); });
}

int __cudaRegisterFunction(Registration *source, const void *stub, char *, const char *name, int,
                           uint3 *, uint3 *, dim3 *, dim3 *, int *) {
  add(*source, stub, Kind::Kernel, name);
  return 0;
}

void __cudaRegisterVar(Registration *source, const void *shadow, char *, const char *name, int,
                       size_t, int, int) {
  add(*source, shadow, Kind::Variable, name);
}

void __cudaRegisterManagedVar(Registration *source, void **slot, char *, const char *name, int,
                              size_t, int, int) {
  add(*source, slot, Kind::Managed, name);
}

void __cudaRegisterTexture(Registration *source, const textureReference *texture, const void *,
                           const char *name, int, int readsNormalized, int) {
  add(*source, texture, Kind::Texture, name, readsNormalized != 0);
}

void __cudaRegisterSurface(Registration *source, const surfaceReference *surface, const void *,
                           const char *name, int, int) {
  add(*source, surface, Kind::Surface, name);
}

// Host code reaches a __managed__ variable through this. It has no way to hear of a failure.
void *__cuweftManagedAddress(void **slot) {
  if (void *memory = std::atomic_ref(*slot).load(std::memory_order_acquire)) return memory;
  try {
    return loadManaged(slot);
  } catch (const Failure &failure) {
    printMessage("the host used a __managed__ variable that could not be created: " +
                 std::string(cudaGetErrorString(failure.error)));
    std::abort();
  }
}
}
#pragma GCC visibility pop

} // namespace cuweft::runtime
