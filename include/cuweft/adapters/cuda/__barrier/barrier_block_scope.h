// For NVRTC, libcu++ asserts a member's offset through a null pointer, which is no constant to
// Clang.
#pragma GCC system_header

#pragma push_macro("static_assert")
#ifdef __CUDACC_RTC__
#define static_assert(...) static_assert(true, "")
#endif
#include_next <cuda/__barrier/barrier_block_scope.h>
#pragma pop_macro("static_assert")
