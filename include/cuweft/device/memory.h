// Address spaces, and loads and stores with a hint for the caches.
#pragma once

#include "common.h"

#define __CUWEFT_IN_SPACE(number) __attribute__((address_space(number))) void *

#define __CUWEFT_SPACE(name, Name, test, number)                                                   \
  __CUWEFT_INTRINSIC unsigned __is##Name(const void *address) {                                    \
    return __nvvm_isspacep_##test(address);                                                        \
  }                                                                                                \
  __CUWEFT_INTRINSIC __SIZE_TYPE__ __cvta_generic_to_##name(const void *address) {                 \
    return (__SIZE_TYPE__)(__CUWEFT_IN_SPACE(number))address;                                      \
  }                                                                                                \
  __CUWEFT_INTRINSIC void *__cvta_##name##_to_generic(__SIZE_TYPE__ address) {                     \
    return (void *)(__CUWEFT_IN_SPACE(number))address;                                             \
  }
__CUWEFT_SPACE(global, Global, global, 1)
__CUWEFT_SPACE(shared, Shared, shared, 3)
__CUWEFT_SPACE(constant, Constant, const, 4)
__CUWEFT_SPACE(local, Local, local, 5)
#undef __CUWEFT_SPACE
#undef __CUWEFT_IN_SPACE

__CUWEFT_INTRINSIC unsigned __isGridConstant(const void *address) {
  unsigned answer;
  __asm__("{ .reg .pred p; isspacep.param p, %1; selp.u32 %0, 1, 0, p; }"
          : "=r"(answer)
          : "l"(address));
  return answer;
}

// libcu++ attaches a cache policy to a pointer with this. It is only a hint, and we drop it.
__CUWEFT_INTRINSIC void *__nv_associate_access_property(const void *address, unsigned long long) {
  return const_cast<void *>(address);
}

#if __CUWEFT_ARCH_AT_LEAST(900)
__CUWEFT_INTRINSIC unsigned __isCtaShared(const void *address) { return __isShared(address); }
__CUWEFT_INTRINSIC unsigned __isClusterShared(const void *address) {
  return __nvvm_isspacep_shared_cluster(address);
}
__CUWEFT_INTRINSIC void *__cluster_map_shared_rank(const void *address, unsigned rank) {
  return __nvvm_mapa(const_cast<void *>(address), rank);
}
__CUWEFT_INTRINSIC unsigned __cluster_query_shared_rank(const void *address) {
  return __nvvm_getctarank(const_cast<void *>(address));
}
#endif

namespace __cuweft {

// A hinted access is one instruction, so its type must be aligned to its size.
template <class _Type>
using Accessible =
    typename EnableIf<sizeof(_Type) == alignof(_Type) && sizeof(_Type) <= 16, _Type>::type;

} // namespace __cuweft

// LLVM knows read-only loads, and may move and merge them.
template <class _Type> __CUWEFT_INTRINSIC __cuweft::Accessible<_Type> __ldg(const _Type *address) {
  const auto *word = (const __cuweft::Word<_Type> *)address;
  if constexpr (sizeof(_Type) == 1) return __cuweft::bitCast<_Type>(__nvvm_ldg_uc(word));
  if constexpr (sizeof(_Type) == 2) return __cuweft::bitCast<_Type>(__nvvm_ldg_us(word));
  if constexpr (sizeof(_Type) == 4) return __cuweft::bitCast<_Type>(__nvvm_ldg_ui(word));
  if constexpr (sizeof(_Type) == 8) return __cuweft::bitCast<_Type>(__nvvm_ldg_ull(word));
  if constexpr (sizeof(_Type) == 16) return __cuweft::bitCast<_Type>(__nvvm_ldg_ui4(word));
}

#define __CUWEFT_LOAD(text, ...) __asm__ volatile(text : __VA_ARGS__ : "l"(global) : "memory")
#define __CUWEFT_HINTED_LOAD(hint)                                                                 \
  template <class _Type>                                                                           \
  __CUWEFT_INTRINSIC __cuweft::Accessible<_Type> __ld##hint(const _Type *address) {                \
    const __SIZE_TYPE__ global = __cvta_generic_to_global(address);                                \
    __cuweft::Word<_Type> word;                                                                    \
    if constexpr (sizeof word == 1) {                                                              \
      unsigned short wider;                                                                        \
      __CUWEFT_LOAD("ld.global." #hint ".u8 %0, [%1];", "=h"(wider));                              \
      word = wider;                                                                                \
    } else if constexpr (sizeof word == 2) {                                                       \
      __CUWEFT_LOAD("ld.global." #hint ".b16 %0, [%1];", "=h"(word));                              \
    } else if constexpr (sizeof word == 4) {                                                       \
      __CUWEFT_LOAD("ld.global." #hint ".b32 %0, [%1];", "=r"(word));                              \
    } else if constexpr (sizeof word == 8) {                                                       \
      __CUWEFT_LOAD("ld.global." #hint ".b64 %0, [%1];", "=l"(word));                              \
    } else {                                                                                       \
      unsigned x, y, z, w;                                                                         \
      __CUWEFT_LOAD("ld.global." #hint ".v4.b32 {%0, %1, %2, %3}, [%4];", "=r"(x), "=r"(y),        \
                    "=r"(z), "=r"(w));                                                             \
      word = decltype(word){x, y, z, w};                                                           \
    }                                                                                              \
    return __cuweft::bitCast<_Type>(word);                                                         \
  }
__CUWEFT_HINTED_LOAD(ca)
__CUWEFT_HINTED_LOAD(cg)
__CUWEFT_HINTED_LOAD(cs)
__CUWEFT_HINTED_LOAD(lu)
__CUWEFT_HINTED_LOAD(cv)
#undef __CUWEFT_HINTED_LOAD
#undef __CUWEFT_LOAD

#define __CUWEFT_STORE(text, ...) __asm__ volatile(text : : "l"(global), __VA_ARGS__ : "memory")
#define __CUWEFT_HINTED_STORE(hint)                                                                \
  template <class _Type>                                                                           \
  __CUWEFT_INTRINSIC void __st##hint(_Type *address, __cuweft::Accessible<_Type> value) {          \
    const __SIZE_TYPE__ global = __cvta_generic_to_global(address);                                \
    const __cuweft::Word<_Type> word = __cuweft::toWord(value);                                    \
    if constexpr (sizeof word == 1)                                                                \
      __CUWEFT_STORE("st.global." #hint ".u8 [%0], %1;", "h"((unsigned short)word));               \
    else if constexpr (sizeof word == 2)                                                           \
      __CUWEFT_STORE("st.global." #hint ".b16 [%0], %1;", "h"(word));                              \
    else if constexpr (sizeof word == 4)                                                           \
      __CUWEFT_STORE("st.global." #hint ".b32 [%0], %1;", "r"(word));                              \
    else if constexpr (sizeof word == 8)                                                           \
      __CUWEFT_STORE("st.global." #hint ".b64 [%0], %1;", "l"(word));                              \
    else                                                                                           \
      __CUWEFT_STORE("st.global." #hint ".v4.b32 [%0], {%1, %2, %3, %4};", "r"(word.x),            \
                     "r"(word.y), "r"(word.z), "r"(word.w));                                       \
  }
__CUWEFT_HINTED_STORE(wb)
__CUWEFT_HINTED_STORE(cg)
__CUWEFT_HINTED_STORE(cs)
__CUWEFT_HINTED_STORE(wt)
#undef __CUWEFT_HINTED_STORE
#undef __CUWEFT_STORE
