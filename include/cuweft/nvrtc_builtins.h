// What NVRTC has in the place of a standard library. Programs declare the rest themselves, such as
// uint32_t and INT_MAX.
#pragma once
#pragma GCC system_header

typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef long clock_t;
#define NULL 0

typedef __builtin_va_list va_list;
#define va_start(list, last) __builtin_va_start(list, last)
#define va_arg(list, type) __builtin_va_arg(list, type)
#define va_copy(to, from) __builtin_va_copy(to, from)
#define va_end(list) __builtin_va_end(list)

#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...)                                                                                \
  ((__VA_ARGS__) ? (void)0 : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#endif

#define __CUWEFT_ALLOCATORS(form)                                                                  \
  __device__ inline void *operator new form(size_t bytes) { return malloc(bytes ? bytes : 1); }    \
  __device__ inline void *operator new form(size_t, void *place) noexcept { return place; }        \
  __device__ inline void operator delete form(void *memory) noexcept { free(memory); }             \
  __device__ inline void operator delete form(void *memory, size_t) noexcept { free(memory); }     \
  __device__ inline void operator delete form(void *, void *) noexcept {}
__CUWEFT_ALLOCATORS()
__CUWEFT_ALLOCATORS([])
#undef __CUWEFT_ALLOCATORS

namespace std {

#ifdef __NV_BUILTIN_MOVE_FORWARD
template <class _Type>
__CUWEFT_HOST_DEVICE_INLINE constexpr __remove_reference_t(_Type) &&move(_Type &&value) noexcept {
  return static_cast<__remove_reference_t(_Type) &&>(value);
}
template <class _Type>
__CUWEFT_HOST_DEVICE_INLINE constexpr _Type &&forward(__remove_reference_t(_Type) &value) noexcept {
  return static_cast<_Type &&>(value);
}
template <class _Type>
__CUWEFT_HOST_DEVICE_INLINE constexpr _Type &&
forward(__remove_reference_t(_Type) &&value) noexcept {
  return static_cast<_Type &&>(value);
}
#endif

#ifdef __NV_BUILTIN_INITIALIZER_LIST
// The compiler fills the two members.
template <class _Type> class initializer_list {
  const _Type *__first = nullptr;
  size_t __count = 0;

public:
  typedef _Type value_type;
  typedef const _Type &reference, &const_reference, *iterator, *const_iterator;
  typedef size_t size_type;

  constexpr initializer_list() noexcept = default;
  constexpr size_t size() const noexcept { return __count; }
  constexpr iterator begin() const noexcept { return __first; }
  constexpr iterator end() const noexcept { return __first + __count; }
};
#endif

} // namespace std

// NV_IF_TARGET and its like.
#if __has_include(<nv/target>)
#include <nv/target>
#endif
