// How a call fails.
#pragma once

#include <cuda.h>

#include <string_view>

namespace cuweft::driver {

struct Failure {
  CUresult result;
};

[[noreturn]] void fail(CUresult result);

// For what a GPU can do and the CPU device cannot: names the feature on stderr, and fails.
[[noreturn]] void refuse(std::string_view feature);

inline void require(bool condition, CUresult otherwise = CUDA_ERROR_INVALID_VALUE) {
  if (!condition) fail(otherwise);
}

// Only these flags may be set.
inline void requireFlags(unsigned long long flags, unsigned long long known) {
  require((flags & ~known) == 0);
}

// What a pointer argument, which must not be null, points to.
template <class T> T &required(T *pointer) {
  require(pointer != nullptr);
  return *pointer;
}

// Stores a result that the caller may not have asked for.
template <class T, class Value> void setOptional(T *pointer, const Value &value) {
  if (pointer) *pointer = value;
}

struct ResultText {
  CUresult result;
  const char *name, *description;
};

// Fails if there is no such result.
const ResultText &textOf(CUresult result);

// The result for the exception that is being handled.
CUresult resultOfException();

} // namespace cuweft::driver
