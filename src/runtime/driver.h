// The chosen driver's entry points: driver::cuMemAlloc(...) and so on. They take the runtime's
// types wherever those are laid out as the driver's are.
#pragma once

#include "loader/driver_choice.h"
#include "runtime/errors.h"

#include <cuda.h>

#include <atomic>
#include <bit>
#include <type_traits>

namespace cuweft::runtime {

// Whether the call in progress comes from a source that was built with per-thread default streams.
inline constinit thread_local bool perThreadDefaultStream = false;

// Chooses the driver and initialises it, once.
cudaError_t startDriver();

// A value as its twin in the other API, or a pointer as a device address.
template <class To, class From> To twin(From value) {
  if constexpr (std::is_convertible_v<From, To>) {
    return value;
  } else if constexpr (std::is_pointer_v<From> && std::is_pointer_v<To>) {
    if constexpr (requires(To other) { sizeof(*value) + sizeof(*other); })
      static_assert(sizeof(*value) == sizeof(*To{}));
    return reinterpret_cast<To>(reinterpret_cast<uintptr_t>(value));
  } else {
    return std::bit_cast<To>(value);
  }
}

template <class Function> class DriverCall;

template <class... Parameters> class DriverCall<CUresult(Parameters...)> {
public:
  constexpr DriverCall(const char *symbol, const char *perThreadSymbol)
      : symbols_{symbol, perThreadSymbol} {}

  // The two APIs give the same error the same value.
  template <class... Arguments> cudaError_t attempt(Arguments... arguments) {
    const auto function = reinterpret_cast<CUresult (*)(Parameters...)>(address());
    if (!function) return cudaErrorCallRequiresNewerDriver;
    return cudaError_t(function(twin<Parameters>(arguments)...));
  }

  template <class... Arguments> void operator()(Arguments... arguments) {
    check(attempt(arguments...));
  }

private:
  void *address() {
    std::atomic<void *> &known = addresses_[perThreadDefaultStream];
    if (void *found = known.load(std::memory_order_acquire)) return found;
    return known = loader::findDriverSymbol(symbols_[perThreadDefaultStream]);
  }

  const char *symbols_[2];
  std::atomic<void *> addresses_[2] = {};
};

namespace driver {

#define CUWEFT_DRIVER_CALL(name, revision, perThread, since, support, parameters)                  \
  inline constinit DriverCall<CUresult parameters> name{#name #revision,                           \
                                                        #name #revision #perThread};
#include <cuweft/driver/calls.def>

} // namespace driver

} // namespace cuweft::runtime
