// How a program tells the profiler or the checker of its calls. Programs embed their side of this:
// change the version in the symbol with any change to it.
#pragma once

#include <cstdint>

namespace cuweft::abi {

// CUWEFT_TRACER holds the path of a shared object, which exports a Tracer under the symbol.
// nvtx3/nvToolsExt.h reads the variable too.
inline constexpr char kTracerSymbol[] = "cuweftTracer1";

struct Tracer {
  // Returns what to call in place of the driver's function of that name, or null if it has none.
  void *(*wrap)(void *driver, const char *symbol);
  // Around a call of the runtime.
  void (*enter)();
  void (*leave)(const char *call);
};

} // namespace cuweft::abi
