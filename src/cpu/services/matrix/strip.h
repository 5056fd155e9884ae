// Matrices are worked on in strips: eight rows of one column, in one vector.
#pragma once

#include <cstdint>
#include <cstring>

// Such code is inlined into `vectorised`, which decides what instructions it may use.
#define CUWEFT_VECTORISED [[gnu::always_inline]] inline

namespace cuweft::cpu {

inline constexpr unsigned kStrip = 8;

template <class T> using StripOf [[gnu::vector_size(kStrip * sizeof(T))]] = T;
using Bits = StripOf<uint32_t>;
using Ints = StripOf<int32_t>;
using Floats = StripOf<float>;
using Doubles = StripOf<double>;

template <class Strip> CUWEFT_VECTORISED Strip loadStrip(const void *cells) {
  Strip strip;
  std::memcpy(&strip, cells, sizeof strip);
  return strip;
}

template <class Strip> CUWEFT_VECTORISED void storeStrip(void *cells, Strip strip) {
  std::memcpy(cells, &strip, sizeof strip);
}

CUWEFT_VECTORISED bool isAnySet(Ints flags) {
  int any = 0;
  for (unsigned i = 0; i < kStrip; ++i) any |= flags[i];
  return any;
}

#if defined(__x86_64__)
template <auto Work, class... Arguments>
[[gnu::target("avx2,fma")]] void withAvx2(Arguments &...arguments) {
  Work(arguments...);
}
#endif

template <auto Work, class... Arguments> void vectorised(Arguments &...arguments) {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    return withAvx2<Work>(arguments...);
#endif
  Work(arguments...);
}

} // namespace cuweft::cpu
