// Compiles a piece of vector code for each kind of CPU, and runs the best.
#pragma once

#include "support/settings.h"

#include <cstdint>
#include <cstring>

// Such code is inlined into `vectorised`, which decides what instructions it may use.
#define CUWEFT_VECTORISED [[gnu::always_inline]] inline

namespace cuweft::cpu {

template <class T, unsigned kCount> using VectorOf [[gnu::vector_size(kCount * sizeof(T))]] = T;

template <class Vector> CUWEFT_VECTORISED Vector loadVector(const void *memory) {
  Vector vector;
  std::memcpy(&vector, memory, sizeof vector);
  return vector;
}

template <class Vector> CUWEFT_VECTORISED void storeVector(void *memory, Vector vector) {
  std::memcpy(memory, &vector, sizeof vector);
}

#if defined(__x86_64__)
template <auto Work, class... Arguments>
[[gnu::target("avx2,fma,f16c")]] void withAvx2(Arguments &...arguments) {
  Work(arguments...);
}

template <auto Work, class... Arguments>
[[gnu::target("avx512bw,avx512dq,avx512vl")]] void withAvx512(Arguments &...arguments) {
  Work(arguments...);
}

// Kernels that are held to an older CPU hold these to AVX2, so that it can be tested anywhere.
inline bool usesAvx512() {
  static const bool uses = __builtin_cpu_supports("avx512bw") && !setting::kCpu.value();
  return uses;
}
#endif

template <auto Work, class... Arguments> void vectorised(Arguments &&...arguments) {
#if defined(__x86_64__)
  if (usesAvx512()) return withAvx512<Work>(arguments...);
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    return withAvx2<Work>(arguments...);
#endif
  Work(arguments...);
}

} // namespace cuweft::cpu
