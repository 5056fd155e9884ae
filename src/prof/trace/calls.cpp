// Records a program's calls of the runtime and of the driver.
#include "abi/tracer.h"
#include "platform/threads.h"
#include "prof/data/journal.h"
#include "prof/trace/device_timer.h"

#include <algorithm>
#include <dlfcn.h>
#include <unistd.h>

namespace cuweft::prof {
namespace {

// Calls that are made on behalf of another are not listed.
thread_local unsigned depth;
thread_local uint64_t enteredAt;

void enter() {
  if (depth++ == 0) enteredAt = nanosecondsNow();
}

void leave(const char *call) {
  if (--depth == 0 && isRecording())
    record(Span{Span::Kind::Call, call, enteredAt, nanosecondsNow(), systemThreadId()});
}

struct Wrapper {
  const char *name, *symbol;
  bool isPerThread;
  void *function;
  std::atomic<void *> *wrapped;
};

class TracedCall {
public:
  explicit TracedCall(const CallFacts &call) : call_((enter(), call)), timer_(call) {}

  CUresult finish(const char *name, CUresult result) {
    timer_.finish(result);
    leave(name);
    if (call_.name.starts_with("cuProfiler")) isRecording() = call_.name == "cuProfilerStart";
    return result;
  }

private:
  const CallFacts &call_;
  DeviceTimer timer_;
};

const Wrapper &wrapperAt(int index);

template <int kIndex, class Signature> struct Traced;
template <int kIndex, class... Arguments> struct Traced<kIndex, CUresult(Arguments...)> {
  static inline std::atomic<void *> wrapped;

  static CUresult call(Arguments... arguments) {
    const Wrapper &wrapper = wrapperAt(kIndex);
    CallFacts facts{wrapper.name, wrapper.isPerThread};
    (facts.note(arguments), ...);
    TracedCall traced(facts);
    return traced.finish(
        wrapper.name, reinterpret_cast<CUresult (*)(Arguments...)>(wrapped.load())(arguments...));
  }
};

// Each call has a row for each default stream, where the two have different symbols.
constexpr int kFirstIndex = __COUNTER__ + 1;
#define WRAPPER(index, name, symbol, isPerThread, parameters)                                      \
  {name, symbol, isPerThread,                                                                      \
   reinterpret_cast<void *>(Traced<index - kFirstIndex, CUresult parameters>::call),               \
   &Traced<index - kFirstIndex, CUresult parameters>::wrapped},
#define PER_THREAD(...)
#define PER_THREAD_ptds(...) WRAPPER(__COUNTER__, __VA_ARGS__)
#define PER_THREAD_ptsz(...) WRAPPER(__COUNTER__, __VA_ARGS__)
#define CUWEFT_DRIVER_CALL(name, revision, perThread, since, support, parameters)                  \
  WRAPPER(__COUNTER__, #name, #name #revision, false, parameters)                                  \
  PER_THREAD##perThread(#name, #name #revision #perThread, true, parameters)
const Wrapper kWrappers[] = {
#include <cuweft/driver/calls.def>
};

const Wrapper &wrapperAt(int index) { return kWrappers[index]; }

std::atomic<void *> tracedDriver;

void *wrapperOf(void *function, const auto &isItsWrapper) {
  const auto *wrapper = std::ranges::find_if(kWrappers, isItsWrapper);
  if (!function || wrapper == std::end(kWrappers)) return function;
  *wrapper->wrapped = function;
  return wrapper->function;
}

// Python's packages get all their functions from this one.
CUresult getTracedAddress(const char *name, void **address, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult *status) {
  static const auto get =
      reinterpret_cast<decltype(&getTracedAddress)>(dlsym(tracedDriver, "cuGetProcAddress_v2"));
  const CUresult result = get(name, address, version, flags, status);
  if (result == CUDA_SUCCESS)
    *address = wrapperOf(*address, [&](const Wrapper &wrapper) {
      return std::string_view(name) == wrapper.name &&
             dlsym(tracedDriver, wrapper.symbol) == *address;
    });
  return result;
}

void *wrap(void *driver, const char *symbol) {
  useDriver(tracedDriver = driver);
  const std::string_view name = symbol;
  if (name == "cuGetProcAddress_v2") return reinterpret_cast<void *>(getTracedAddress);
  return wrapperOf(dlsym(driver, symbol),
                   [&](const Wrapper &wrapper) { return name == wrapper.symbol; });
}

} // namespace
} // namespace cuweft::prof

extern "C" [[gnu::visibility("default")]] const cuweft::abi::Tracer cuweftTracer1 = {
    cuweft::prof::wrap, cuweft::prof::enter, cuweft::prof::leave};
