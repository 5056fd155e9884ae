// Every environment variable that configures cuweft. docs/reference.md says what the public ones
// do, and a test keeps that page, this table and the sources in step.
#pragma once

#include "support/environment.h"

namespace cuweft::setting {

struct Setting {
  const char *name;

  // Nothing if it is unset or empty.
  std::optional<std::string_view> value() const { return environmentValue(name); }
  bool lists(std::string_view word) const { return environmentLists(name, word); }
};

// For any device.
inline constexpr Setting kDevice{"CUWEFT_DEVICE"};
inline constexpr Setting kHome{"CUWEFT_HOME"};
inline constexpr Setting kHints{"CUWEFT_HINTS"};
inline constexpr Setting kVisibleDevices{"CUDA_VISIBLE_DEVICES"};
inline constexpr Setting kLaunchBlocking{"CUDA_LAUNCH_BLOCKING"};

// For the CPU device.
inline constexpr Setting kCpuDevices{"CUWEFT_CPU_DEVICES"};
inline constexpr Setting kMemory{"CUWEFT_MEMORY"};
inline constexpr Setting kThreads{"CUWEFT_THREADS"};
inline constexpr Setting kExecutor{"CUWEFT_EXECUTOR"};
inline constexpr Setting kCpu{"CUWEFT_CPU"};
inline constexpr Setting kTimeout{"CUWEFT_TIMEOUT"};
inline constexpr Setting kTier{"CUWEFT_TIER"};
inline constexpr Setting kCompileBudget{"CUWEFT_COMPILE_BUDGET"};
inline constexpr Setting kLog{"CUWEFT_LOG"};
inline constexpr Setting kMonitor{"CUWEFT_MONITOR"};
inline constexpr Setting kCache{"CUWEFT_CACHE"};
inline constexpr Setting kCachePath{"CUDA_CACHE_PATH"};
inline constexpr Setting kCacheMaxSize{"CUDA_CACHE_MAXSIZE"};
inline constexpr Setting kCacheDisable{"CUDA_CACHE_DISABLE"};

// For the compiler.
inline constexpr Setting kLlvm{"CUWEFT_LLVM"};
inline constexpr Setting kHostCompiler{"NVCC_CCBIN"};
inline constexpr Setting kPrependFlags{"NVCC_PREPEND_FLAGS"};
inline constexpr Setting kAppendFlags{"NVCC_APPEND_FLAGS"};

// For work on cuweft.
inline constexpr Setting kDisable{"CUWEFT_DISABLE"};
inline constexpr Setting kDump{"CUWEFT_DUMP"};
inline constexpr Setting kDumpKernel{"CUWEFT_DUMP_KERNEL"};
inline constexpr Setting kJitTriple{"CUWEFT_JIT_TRIPLE"};
inline constexpr Setting kJitLibraries{"CUWEFT_JIT_LIBRARIES"};

// Private: what `cuweft check` and `cuweft prof` tell the program that they start.
inline constexpr Setting kTool{"CUWEFT_TOOL"};         // The module that the driver loads.
inline constexpr Setting kTracer{"CUWEFT_TRACER"};     // See abi/tracer.h.
inline constexpr Setting kJournal{"CUWEFT_JOURNAL"};   // Where the tool writes.
inline constexpr Setting kLaunches{"CUWEFT_LAUNCHES"}; // See launch_filter.h.
inline constexpr Setting kToolOptions{"CUWEFT_TOOL_OPTIONS"};

} // namespace cuweft::setting
