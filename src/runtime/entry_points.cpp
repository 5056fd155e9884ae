// Defines the C functions of entry_points.def.
#include "runtime/api.h"
#include "runtime/contexts.h"

#include <new>
#include <tuple>

namespace cuweft::runtime {
namespace {

enum class Needs { Nothing, Driver, Context, Stream = Context, Launch = Nothing };

// Runs the work, and records the error that it returns or throws.
template <class Work> cudaError_t guarded(Work work) {
  try {
    return record(work());
  } catch (const Failure &failure) {
    return record(failure.error);
  } catch (const std::bad_alloc &) {
    return record(cudaErrorMemoryAllocation);
  }
}

void provide(Needs needs) {
  if (needs == Needs::Driver) check(startDriver());
  if (needs == Needs::Context) ensureContext();
}

// Not inlined, so that entry points with the same parameters share their code.
template <class Function, class... Arguments>
[[gnu::noinline]] cudaError_t forward(Needs needs, DriverCall<Function> &call,
                                      Arguments... arguments) {
  return guarded([&] { return provide(needs), call.attempt(arguments...); });
}

template <class... Arguments>
[[gnu::noinline]] cudaError_t run(Needs needs, void (*function)(Arguments...),
                                  Arguments... arguments) {
  return guarded([&] { return provide(needs), function(arguments...), cudaSuccess; });
}

// Not inlined, as every entry point has one.
struct TracedCall {
  [[gnu::noinline]] explicit TracedCall(const char *name)
      : name(loader::tracer() ? name : nullptr) {
    if (this->name) loader::tracer()->enter();
  }
  [[gnu::noinline]] ~TracedCall() {
    if (name) loader::tracer()->leave(name);
  }

  const char *name;
};

struct PerThreadDefaultStream {
  PerThreadDefaultStream() { perThreadDefaultStream = true; }
  ~PerThreadDefaultStream() { perThreadDefaultStream = false; }
};

template <class... Parameters>
std::tuple<Parameters...> *parametersOf(cudaError_t (*)(Parameters...));

template <auto Function, size_t Index>
using Parameter =
    std::tuple_element_t<Index, std::remove_pointer_t<decltype(parametersOf(Function))>>;

} // namespace
} // namespace cuweft::runtime

using namespace cuweft::runtime;

// A function's parameters, or the arguments that pass them on. Their types are the header's.
#define CUWEFT_PARAMETER(name, index) [[maybe_unused]] Parameter<name, index> argument##index
#define CUWEFT_ARGUMENT(name, index) argument##index
#define CUWEFT_LIST_0(item, name)
#define CUWEFT_LIST_1(item, name) item(name, 0)
#define CUWEFT_LIST_2(item, name) CUWEFT_LIST_1(item, name), item(name, 1)
#define CUWEFT_LIST_3(item, name) CUWEFT_LIST_2(item, name), item(name, 2)
#define CUWEFT_LIST_4(item, name) CUWEFT_LIST_3(item, name), item(name, 3)
#define CUWEFT_LIST_5(item, name) CUWEFT_LIST_4(item, name), item(name, 4)
#define CUWEFT_LIST_6(item, name) CUWEFT_LIST_5(item, name), item(name, 5)
#define CUWEFT_LIST_7(item, name) CUWEFT_LIST_6(item, name), item(name, 6)
#define CUWEFT_LIST_8(item, name) CUWEFT_LIST_7(item, name), item(name, 7)
#define CUWEFT_LIST_9(item, name) CUWEFT_LIST_8(item, name), item(name, 8)
#define CUWEFT_PARAMETERS(name, count) CUWEFT_LIST_##count(CUWEFT_PARAMETER, name)
#define CUWEFT_ARGUMENTS(count) CUWEFT_LIST_##count(CUWEFT_ARGUMENT, )

#define CUWEFT_TWIN_Nothing(name, count)
#define CUWEFT_TWIN_Driver(name, count)
#define CUWEFT_TWIN_Context(name, count)
#define CUWEFT_TWIN_Launch CUWEFT_TWIN_Stream
#define CUWEFT_TWIN_Stream(name, count)                                                            \
  extern "C" [[gnu::visibility("default")]] cudaError_t name##_ptsz(                               \
      CUWEFT_PARAMETERS(name, count)) {                                                            \
    const PerThreadDefaultStream scope;                                                            \
    return name(CUWEFT_ARGUMENTS(count));                                                          \
  }

#define CUWEFT_CALL(function, needs, target, ...)                                                  \
  function(Needs::needs, target __VA_OPT__(, ) __VA_ARGS__)
#define CUWEFT_DEFINE(name, count, needs, function, target)                                        \
  extern "C" cudaError_t name(CUWEFT_PARAMETERS(name, count)) {                                    \
    const TracedCall traced(#name);                                                                \
    return CUWEFT_CALL(function, needs, target, CUWEFT_ARGUMENTS(count));                          \
  }                                                                                                \
  CUWEFT_TWIN_##needs(name, count)

#define CUWEFT_FORWARD(name, count, needs, call)                                                   \
  CUWEFT_DEFINE(name, count, needs, forward, driver::call)
#define CUWEFT_OWN(name, count, needs, support) CUWEFT_DEFINE(name, count, needs, run, api::name)
#define CUWEFT_REFUSED(name, count)                                                                \
  extern "C" cudaError_t name(CUWEFT_PARAMETERS(name, count)) {                                    \
    const TracedCall traced(#name);                                                                \
    return run(Needs::Nothing, refuse, +#name);                                                    \
  }
#define CUWEFT_PLAIN(name)
#include "runtime/entry_points.def"
