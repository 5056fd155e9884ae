// The symbols of libcuda.so.1, and cuGetProcAddress, all made from the tables of calls.
#include "driver/api/api.h"
#include "driver/core/active_tool.h"
#include "driver/core/device.h"
#include "driver/core/host_thread.h"
#include "driver/core/lock.h"
#include "driver/entry/define_call.h"
#include "driver/entry/other_forms.h"
#include "driver/streams/library_work.h"
#include "support/environment.h"

#include <algorithm>

namespace cuweft::driver {
namespace {

enum class Support { Working, Hint, Refused };

constexpr bool worksBeforeInit(std::string_view name) {
  return name == "cuInit" || name == "cuDriverGetVersion" || name == "cuGetProcAddress" ||
         name == "cuGetErrorName" || name == "cuGetErrorString";
}

// Whether the name with no revision stands for an older form, rather than for the newest.
constexpr bool hasOlderPlainForm(std::string_view wanted) {
#define CUWEFT_OTHER_CALL(name, revision, perThread, since, parameters, implementation)            \
  if (wanted == #name #revision) return true;
#include "driver/entry/other_forms.def"
  return false;
}

// Every call enters here. It is no template, so that the hundreds of entry points stay tiny.
[[gnu::noinline]] CUresult enter(const char *name, bool needsInit, void (*run)(const void *),
                                 const void *closure) {
  // Another thread may have held the lock at the fork.
  const Driver::Phase phase = theDriver().phase;
  if (needsInit ? phase != Driver::Phase::Initialized : phase == Driver::Phase::ForkedChild)
    return CUDA_ERROR_NOT_INITIALIZED;
  if (needsInit && thisThread().isInCallback) return CUDA_ERROR_NOT_PERMITTED;
  const Locked locked;
  try {
    run(closure);
    return CUDA_SUCCESS;
  } catch (...) {
    const CUresult result = resultOfException();
    reportFailedCall(name, result);
    return result;
  }
}

template <bool kNeedsInit, class Body> CUresult enter(const char *name, const Body &body) {
  return enter(
      name, kNeedsInit, [](const void *closure) { (*static_cast<const Body *>(closure))(); },
      &body);
}

CUresult refuseCall(const char *name) {
  if (std::string_view(name) == "cuGetExportTable")
    printMessage("this program needs NVIDIA's private driver interfaces, as all that is linked "
                 "with NVIDIA's own runtime does: rebuild it with cuweft's nvcc");
  return enter<false>(name, [&] { refuse(name); });
}

template <Support kSupport, bool kNeedsInit, class... Arguments>
CUresult call(const char *name, void (*implementation)(Arguments...), Arguments... arguments) {
  if constexpr (kSupport == Support::Refused) return refuseCall(name);
  return enter<kNeedsInit>(name, [&] { implementation(arguments...); });
}

struct PerThreadStream {
  PerThreadStream() { thisThread().nullStreamIsPerThread = true; }
  PerThreadStream(const PerThreadStream &) = delete;
  ~PerThreadStream() { thisThread().nullStreamIsPerThread = false; }
};

} // namespace

extern "C" [[gnu::visibility("default")]] int cuweftSubmitLibraryWork1(CUstream stream,
                                                                       abi::LibraryWork &work) {
  return enter<true>("cuweftSubmitLibraryWork1",
                     [&] { submitLibraryWork(stream, std::move(work)); });
}

#define CUWEFT_IMPLEMENTATION_Working(name) api::name
#define CUWEFT_IMPLEMENTATION_Hint(name) api::name
#define CUWEFT_IMPLEMENTATION_Refused(name) static_cast<decltype(&api::name)>(nullptr)

#define CUWEFT_EXPORT(name, revision, perThread, parameters, support, implementation)              \
  namespace legacy {                                                                               \
  CUWEFT_DEFINE_CALL(true, name##revision, parameters,                                             \
                     call<Support::support, !worksBeforeInit(#name)>(#name, implementation,        \
                                                                     arguments...))                \
  }                                                                                                \
  namespace per_thread {                                                                           \
  CUWEFT_DEFINE_CALL(CUWEFT_HAS(perThread), name##revision##perThread, parameters,                 \
                     (PerThreadStream(), legacy::name##revision(arguments...)))                    \
  }

#define CUWEFT_DRIVER_CALL(name, revision, perThread, since, support, parameters)                  \
  CUWEFT_EXPORT(name, revision, perThread, parameters, support,                                    \
                CUWEFT_IMPLEMENTATION_##support(name))                                             \
  namespace plain {                                                                                \
  CUWEFT_DEFINE_CALL(CUWEFT_HAS(revision) && !hasOlderPlainForm(#name), name, parameters,          \
                     legacy::name##revision(arguments...))                                         \
  }
#include <cuweft/driver/calls.def>

#define CUWEFT_OTHER_CALL(name, revision, perThread, since, parameters, implementation)            \
  CUWEFT_EXPORT(name, revision, perThread, parameters, Working, other_forms::implementation)
#include "driver/entry/other_forms.def"

namespace {

struct Form {
  const char *name;
  int since;
  // Its revision only changed what it does, so it also serves those who ask for an older one.
  bool servesOlderVersions;
  void *withLegacyStream, *withPerThreadStream;
};

#define CUWEFT_FORM(name, revision, perThread, since, servesOlderVersions)                         \
  {#name, since, servesOlderVersions, (void *)legacy::name##revision,                              \
   (void *)per_thread::name##revision##perThread},

const Form kForms[] = {
#define CUWEFT_DRIVER_CALL(name, revision, perThread, since, support, parameters)                  \
  CUWEFT_FORM(name, revision, perThread, since,                                                    \
              std::bool_constant<CUWEFT_HAS(revision) && !hasOlderPlainForm(#name)>::value)
#include <cuweft/driver/calls.def>
#define CUWEFT_OTHER_CALL(name, revision, perThread, since, parameters, implementation)            \
  CUWEFT_FORM(name, revision, perThread, since, false)
#include "driver/entry/other_forms.def"
};

} // namespace

void api::cuGetProcAddress(const char *symbol, void **address, int cudaVersion, cuuint64_t flags,
                           CUdriverProcAddressQueryResult *status) {
  require(symbol && address && cudaVersion <= CUDA_VERSION &&
          flags <= CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
  const auto rank = [&](const Form &form) { return form.since <= cudaVersion ? form.since : 0; };
  const Form *best = nullptr;
  CUdriverProcAddressQueryResult ifNone = CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  for (const Form &form : kForms) {
    if (std::string_view(form.name) != symbol) continue;
    ifNone = CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT;
    if (form.since > cudaVersion && !form.servesOlderVersions) continue;
    if (!best || rank(form) > rank(*best)) best = &form;
  }
  setOptional(status, best ? CU_GET_PROC_ADDRESS_SUCCESS : ifNone);
  *address = !best                                                    ? nullptr
             : flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM ? best->withPerThreadStream
                                                                      : best->withLegacyStream;
}

} // namespace cuweft::driver
