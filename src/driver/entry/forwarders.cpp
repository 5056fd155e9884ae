// What -lcuda links: calls that pass on to the driver that CUWEFT_DEVICE chooses, which is the one
// that the runtime uses. It is a static library, so that a program needs no file of ours on a GPU.
#include "driver/entry/define_call.h"
#include "loader/driver_choice.h"

#include <atomic>
#include <string_view>

namespace cuweft::driver::forwarders {
namespace {

bool worksBeforeInit(std::string_view symbol) {
  return symbol == "cuInit" || symbol == "cuDriverGetVersion" || symbol.starts_with("cuGetError") ||
         symbol.starts_with("cuGetProcAddress");
}

[[gnu::noinline]] CUresult resolve(std::atomic<void *> &cache, const char *symbol) {
  // Choosing initialises NVIDIA's driver, which would hide that the program has not.
  if (!worksBeforeInit(symbol) && !loader::someDriverIsOpen()) return CUDA_ERROR_NOT_INITIALIZED;
  if (!loader::chosenDriver()) return CUDA_ERROR_NO_DEVICE;
  cache = loader::findDriverSymbol(symbol);
  return cache ? CUDA_SUCCESS : CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER;
}

// The tag gives each call a cache of its own.
template <class Tag, class... Arguments>
CUresult forward(const char *symbol, Arguments... arguments) {
  static std::atomic<void *> cache;
  if (!cache)
    if (const CUresult failure = resolve(cache, symbol)) return failure;
  return reinterpret_cast<CUresult (*)(Arguments...)>(cache.load())(arguments...);
}

} // namespace

#define CUWEFT_FORWARD(condition, symbol, parameters)                                              \
  CUWEFT_DEFINE_CALL(condition, symbol, parameters, forward<Define_##symbol>(#symbol, arguments...))

#define CUWEFT_FORWARD_BOTH(name, revision, perThread, parameters)                                 \
  CUWEFT_FORWARD(true, name##revision, parameters)                                                 \
  namespace per_thread {                                                                           \
  CUWEFT_FORWARD(CUWEFT_HAS(perThread), name##revision##perThread, parameters)                     \
  }

#define CUWEFT_DRIVER_CALL(name, revision, perThread, since, support, parameters)                  \
  CUWEFT_FORWARD_BOTH(name, revision, perThread, parameters)
#include <cuweft/driver/calls.def>

#define CUWEFT_OTHER_CALL(name, revision, perThread, since, parameters, implementation)            \
  CUWEFT_FORWARD_BOTH(name, revision, perThread, parameters)
#include "driver/entry/other_forms.def"

} // namespace cuweft::driver::forwarders
