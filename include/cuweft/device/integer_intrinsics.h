// Operations on the bits of whole integers.
#pragma once

#include "common.h"

__CUWEFT_INTRINSIC int __popc(unsigned x) { return __builtin_popcount(x); }
__CUWEFT_INTRINSIC int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__CUWEFT_INTRINSIC int __clz(int x) { return __builtin_clzg(unsigned(x), 32); }
__CUWEFT_INTRINSIC int __clzll(long long x) { return __builtin_clzg((unsigned long long)x, 64); }
__CUWEFT_INTRINSIC int __ffs(int x) { return __builtin_ffs(x); }
__CUWEFT_INTRINSIC int __ffsll(long long x) { return __builtin_ffsll(x); }
__CUWEFT_INTRINSIC unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__CUWEFT_INTRINSIC unsigned long long __brevll(unsigned long long x) {
  return __builtin_bitreverse64(x);
}
__CUWEFT_INTRINSIC unsigned __fns(unsigned mask, unsigned base, int offset) {
  return __nvvm_fns(mask, base, offset);
}

// Unlike the instruction, the function ignores each selector's top bit.
__CUWEFT_INTRINSIC unsigned __byte_perm(unsigned x, unsigned y, unsigned selectors) {
  return __nvvm_prmt(x, y, selectors & 0x7777);
}
__CUWEFT_HOST_DEVICE unsigned short __nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
__CUWEFT_HOST_DEVICE unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
__CUWEFT_HOST_DEVICE unsigned long long __nv_bswap64(unsigned long long x) {
  return __builtin_bswap64(x);
}

__CUWEFT_INTRINSIC unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __builtin_elementwise_fshl(high, low, shift);
}
__CUWEFT_INTRINSIC unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __builtin_elementwise_fshr(high, low, shift);
}
__CUWEFT_INTRINSIC unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? __funnelshift_l(low, high, shift) : low;
}
__CUWEFT_INTRINSIC unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? __funnelshift_r(low, high, shift) : high;
}

__CUWEFT_INTRINSIC int __mul24(int x, int y) { return __nvvm_mul24_i(x, y); }
__CUWEFT_INTRINSIC unsigned __umul24(unsigned x, unsigned y) { return __nvvm_mul24_ui(x, y); }
__CUWEFT_INTRINSIC int __mulhi(int x, int y) { return __nvvm_mulhi_i(x, y); }
__CUWEFT_INTRINSIC unsigned __umulhi(unsigned x, unsigned y) { return __nvvm_mulhi_ui(x, y); }
__CUWEFT_INTRINSIC long long __mul64hi(long long x, long long y) { return __nvvm_mulhi_ll(x, y); }
__CUWEFT_INTRINSIC unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return __nvvm_mulhi_ull(x, y);
}

// Averages that cannot overflow, rounded down and up.
__CUWEFT_INTRINSIC int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
__CUWEFT_INTRINSIC int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
__CUWEFT_INTRINSIC unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
__CUWEFT_INTRINSIC unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }

__CUWEFT_INTRINSIC unsigned __sad(int x, int y, unsigned sum) { return __nvvm_sad_i(x, y, sum); }
__CUWEFT_INTRINSIC unsigned __usad(unsigned x, unsigned y, unsigned sum) {
  return __nvvm_sad_ui(x, y, sum);
}

#define __CUWEFT_DOT_PRODUCT(name, instruction, Sum, First, Second)                                \
  __CUWEFT_INTRINSIC Sum name(Sum x, Sum y, Sum sum) {                                             \
    __asm__(instruction " %0, %1, %2, %3;" : "=r"(sum) : "r"(x), "r"(y), "r"(sum));                \
    return sum;                                                                                    \
  }                                                                                                \
  __CUWEFT_INTRINSIC Sum name(First x, Second y, Sum sum) {                                        \
    return name(__builtin_bit_cast(Sum, x), __builtin_bit_cast(Sum, y), sum);                      \
  }
__CUWEFT_DOT_PRODUCT(__dp4a, "dp4a.s32.s32", int, char4, char4)
__CUWEFT_DOT_PRODUCT(__dp4a, "dp4a.u32.u32", unsigned, uchar4, uchar4)
__CUWEFT_DOT_PRODUCT(__dp2a_lo, "dp2a.lo.s32.s32", int, short2, char4)
__CUWEFT_DOT_PRODUCT(__dp2a_lo, "dp2a.lo.u32.u32", unsigned, ushort2, uchar4)
__CUWEFT_DOT_PRODUCT(__dp2a_hi, "dp2a.hi.s32.s32", int, short2, char4)
__CUWEFT_DOT_PRODUCT(__dp2a_hi, "dp2a.hi.u32.u32", unsigned, ushort2, uchar4)
#undef __CUWEFT_DOT_PRODUCT
