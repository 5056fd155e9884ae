// What the libraries share: how a call enters, how it fails, and how it queues work.
#pragma once

#include "abi/library_work.h"
#include "support/define_function.h"

#include <cuda.h>

#include <library_types.h>

#include <string_view>
#include <utility>

namespace cuweft::libs {

using abi::LibraryDevice;
using abi::LibraryWork;
using abi::Region;

struct Library {
  const char *file;          // NVIDIA's, without its version.
  int version, olderVersion; // Of that file.
  // Its statuses.
  int notInitialized, allocationFailed, invalidValue, executionFailed, notSupported;
  int noHandle = notInitialized;
};

// Each library defines it.
extern const Library kLibrary;

// Ends the current call.
[[noreturn]] void fail(int status);
// For what NVIDIA's library can do and ours cannot: names the feature on stderr, and fails.
[[noreturn]] void refuse(std::string_view feature);

inline void require(bool condition, int otherwise = kLibrary.invalidValue) {
  if (!condition) fail(otherwise);
}

template <class T> T &required(T *pointer, int otherwise = kLibrary.invalidValue) {
  require(pointer != nullptr, otherwise);
  return *pointer;
}

// The symbol that the program has called.
std::string_view currentCall();

// One part of the version, which is that of the file.
void getProperty(libraryPropertyType property, int *value);

void *driverFunction(const char *symbol);
#define CUWEFT_DRIVER(symbol) reinterpret_cast<decltype(&::symbol)>(driverFunction(#symbol))

// As the runtime does, takes the primary context if the thread has none.
void requireContext();
void submit(CUstream stream, LibraryWork work);
void synchronize(CUstream stream);

template <class T> T &opened(T *handle) { return required(handle, kLibrary.noHandle); }

template <class T> void create(T **handle) {
  requireContext();
  required(handle) = new T;
}
template <class T> void destroy(T *handle) { delete &opened(handle); }

inline uint64_t addressOf(const void *pointer) { return reinterpret_cast<uint64_t>(pointer); }

// OpenBLAS counts in 32 bits. A stride is a `long long`, which is another type, and stays whole.
template <class T> T narrowed(T argument) { return argument; }
inline int narrowed(int64_t size) {
  if (!std::in_range<int>(size)) refuse("sizes and steps of 2^31 or more");
  return int(size);
}

bool runsOnGpu();
// Null if there is none, and then the reason has been printed.
void *nvidiaFunction(const char *symbol);
int runOnCpu(const char *symbol, void (*run)(const void *), const void *closure);

template <class Status, class Body, class... Arguments>
Status enter(const char *symbol, const Body &body, Arguments... arguments) {
  if (!runsOnGpu())
    return Status(runOnCpu(
        symbol, [](const void *closure) { (*static_cast<const Body *>(closure))(); }, &body));
  static const auto theirs = reinterpret_cast<Status (*)(Arguments...)>(nvidiaFunction(symbol));
  return theirs ? theirs(arguments...) : Status(kLibrary.notInitialized);
}

// Exports a symbol. On the CPU device it runs the rest, which may name the pack `arguments`.
#define CUWEFT_LIBRARY_FUNCTION(Status, symbol, parameters, ...)                                   \
  CUWEFT_DEFINE_FUNCTION(Status, true, symbol, parameters,                                         \
                         enter<Status>(#symbol, [&] { __VA_ARGS__; }, arguments...))

#define CUWEFT_LIBRARY_CALL(Status, symbol, implementation, parameters)                            \
  CUWEFT_LIBRARY_FUNCTION(Status, symbol, parameters, implementation(arguments...))

} // namespace cuweft::libs
