// The library's part of nvcc's dialect. The rest is in the compiler's plugin.
#pragma once

#include "c_library.h"

namespace __cuweft {

// The plugin gives an extended lambda's closure these names for its own type.
#define __CUWEFT_LAMBDA_TRAIT(Trait, mark)                                                         \
  template <class _Type, class = void> struct Trait {                                              \
    static constexpr bool value = false;                                                           \
  };                                                                                               \
  template <class _Type>                                                                           \
  struct Trait<_Type,                                                                              \
               typename EnableIf<__is_same(__remove_cv(_Type), typename _Type::mark)>::type> {     \
    static constexpr bool value = true;                                                            \
  };
__CUWEFT_LAMBDA_TRAIT(IsDeviceLambda, __device_lambda)
__CUWEFT_LAMBDA_TRAIT(IsHostDeviceLambda, __host_device_lambda)
__CUWEFT_LAMBDA_TRAIT(IsTypedDeviceLambda, __typed_device_lambda)
#undef __CUWEFT_LAMBDA_TRAIT

#define __nv_is_extended_device_lambda_closure_type(...)                                           \
  (::__cuweft::IsDeviceLambda<__VA_ARGS__>::value)
#define __nv_is_extended_host_device_lambda_closure_type(...)                                      \
  (::__cuweft::IsHostDeviceLambda<__VA_ARGS__>::value)
#define __nv_is_extended_device_lambda_with_preserved_return_type(...)                             \
  (::__cuweft::IsTypedDeviceLambda<__VA_ARGS__>::value)

// Remedies insert calls of the rest.

// It takes the place of a printf that is given a structure.
__host__ int printStructures(const char *, ...) __asm__("printf");
static inline __device__ __attribute__((format(printf, 1, 2))) int
printStructures(const char *format, ...) {
  __builtin_va_list arguments;
  __builtin_va_start(arguments, format);
  const char *packed;
  __builtin_memcpy(&packed, &arguments, sizeof packed);
  const int result = vprintf(format, packed);
  __builtin_va_end(arguments);
  return result;
}

// The operand of a cast to an integer that is narrower than a pointer.
template <class _Type> __CUWEFT_HOST_DEVICE __UINTPTR_TYPE__ addressOrNumber(_Type *pointer) {
  return (__UINTPTR_TYPE__)pointer;
}
template <class _Type> __CUWEFT_HOST_DEVICE const _Type &addressOrNumber(const _Type &number) {
  return number;
}

// A pointer to void, on which these operators count bytes.
template <class _Pointer> struct Bytes {
  _Pointer &&pointer;

  using Result = __remove_cvref(_Pointer);
  __CUWEFT_HOST_DEVICE_INLINE Result operator+(long n) const { return (char *)pointer + n; }
  __CUWEFT_HOST_DEVICE_INLINE Result operator-(long n) const { return (char *)pointer - n; }
  __CUWEFT_HOST_DEVICE_INLINE _Pointer operator+=(long n) const { return pointer = *this + n; }
  __CUWEFT_HOST_DEVICE_INLINE _Pointer operator-=(long n) const { return pointer = *this - n; }
};
template <class _Pointer> __CUWEFT_HOST_DEVICE Bytes<_Pointer> bytes(_Pointer &&pointer) {
  return {static_cast<_Pointer &&>(pointer)};
}

// ceil, for constant expressions.
template <class _Real> constexpr _Real ceiling(_Real x) {
  return !(__builtin_fabs(x) < 1e18)
             ? x
             : __builtin_copysign(_Real((long long)x + (_Real((long long)x) < x)), x);
}

// fill(array, sizeof array)({x, y}) initialises a variable-length array, and suits any pointer.
template <class _Type> struct Filler {
  _Type *array;
  __SIZE_TYPE__ bytes;

  enum class NoValues {}; // Only empty braces make one.
  decltype(nullptr) operator()(NoValues) const { return nullptr; }
  template <__SIZE_TYPE__ _Count>
  decltype(nullptr) operator()(const _Type (&values)[_Count]) const {
    __builtin_memcpy((void *)array, (const void *)values,
                     sizeof values < bytes ? sizeof values : bytes);
    return nullptr;
  }
};
template <class _Type> inline Filler<_Type> fill(_Type *array, __SIZE_TYPE__ bytes) {
  static_assert(__is_trivially_copyable(_Type),
                "a variable-length array of these may have no initialiser");
  for (__SIZE_TYPE__ at = 0; at < bytes; at += sizeof(_Type)) {
    const _Type zero = {};
    __builtin_memcpy((char *)array + at, (const void *)&zero, sizeof zero);
  }
  return {array, bytes};
}

} // namespace __cuweft
