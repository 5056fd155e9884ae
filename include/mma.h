// Warp matrix functions: a warp multiplies small matrices that are spread over its lanes.
#pragma once

#include "cuda_bf16.h"
#include "cuda_fp16.h"

#if defined(__CUDACC__)

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;

enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
} // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental

template <class Use, int Rows, int Columns, int Depth, class Element, class Layout = void>
class fragment;

namespace details {

// A lane's share. Elements of less than a byte are packed in words.
template <class Element, class Stored, int Count, int StoredCount> struct __align__(8) Share {
  using element_type = Element;
  using storage_element_type = Stored;
  enum { num_elements = Count };
  enum { num_storage_elements = StoredCount };

  __CUWEFT_DEVICE_INLINE void fill(Stored value) {
#pragma unroll
    for (Stored &stored : x) stored = value;
  }

  Stored x[StoredCount];
};

template <class Element, class Stored, int Count>
struct PackedShare : Share<Element, Stored, Count, 1> {
  __CUWEFT_DEVICE_INLINE void fill(Stored value) {
    constexpr unsigned kMask = (1 << 32 / Count) - 1;
    this->x[0] = (value & kMask) * (~0u / kMask);
  }
};

template <class Element, int Count> using PlainShare = Share<Element, Element, Count, Count>;

// The layouts as Clang's built-in functions number them.
template <class Layout> struct Order {
  static_assert(__is_same(Layout, row_major) || __is_same(Layout, col_major),
                "a factor is row_major or col_major");
  static constexpr int kValue = __is_same(Layout, col_major);
};

} // namespace details

template <class Fragment>
__CUWEFT_DEVICE_INLINE void fill_fragment(Fragment &matrix,
                                          const typename Fragment::storage_element_type &value) {
  matrix.fill(value);
}

__CUWEFT_DEVICE_INLINE float __float_to_tf32(float value) {
  asm("cvt.rna.tf32.f32 %0, %0;" : "+r"(value));
  return value;
}

// In these macros a shape is a list in brackets, Memory is the element's type in memory, and Word
// is the type in which the built-in function moves it.
#define __CUWEFT_FACTOR(Use, shape, Element, Memory, Word, load, ...)                              \
  template <class Layout>                                                                          \
  class fragment<Use, __CUWEFT_LIST shape, Element, Layout> : public details::__VA_ARGS__ {};      \
  template <class Layout>                                                                          \
  __CUWEFT_DEVICE_INLINE void load_matrix_sync(                                                    \
      fragment<Use, __CUWEFT_LIST shape, Element, Layout> &matrix, const Memory *from,             \
      unsigned stride) {                                                                           \
    load((Word *)matrix.x, (const Word *)from, stride, details::Order<Layout>::kValue);            \
  }

#define __CUWEFT_SUM(shape, Element) fragment<accumulator, __CUWEFT_LIST shape, Element>

#define __CUWEFT_ACCUMULATOR(shape, Element, count, Word, load, store)                             \
  template <> class __CUWEFT_SUM(shape, Element) : public details::PlainShare<Element, count> {};  \
  template <class = void>                                                                          \
  __CUWEFT_DEVICE_INLINE void load_matrix_sync(__CUWEFT_SUM(shape, Element) & matrix,              \
                                               const Element *from, unsigned stride,               \
                                               layout_t layout) {                                  \
    if (layout == mem_row_major) return load((Word *)matrix.x, (const Word *)from, stride, 0);     \
    load((Word *)matrix.x, (const Word *)from, stride, 1);                                         \
  }                                                                                                \
  template <class = void>                                                                          \
  __CUWEFT_DEVICE_INLINE void store_matrix_sync(Element *to,                                       \
                                                const __CUWEFT_SUM(shape, Element) & matrix,       \
                                                unsigned stride, layout_t layout) {                \
    if (layout == mem_row_major) return store((Word *)to, (Word *)matrix.x, stride, 0);            \
    store((Word *)to, (Word *)matrix.x, stride, 1);                                                \
  }

#define __CUWEFT_PRODUCT_HEAD(name, shape, Element, Result, Addend, ...)                           \
  template <class LayoutA, class LayoutB,                                                          \
            int Layouts = 2 * details::Order<LayoutA>::kValue + details::Order<LayoutB>::kValue>   \
  __CUWEFT_DEVICE_INLINE void name(                                                                \
      __CUWEFT_SUM(shape, Result) & d,                                                             \
      const fragment<matrix_a, __CUWEFT_LIST shape, Element, LayoutA> &a,                          \
      const fragment<matrix_b, __CUWEFT_LIST shape, Element, LayoutB> &b,                          \
      const __CUWEFT_SUM(shape, Addend) & c, __VA_ARGS__)

#define __CUWEFT_OPERANDS(Word, ResultWord, AddendWord)                                            \
  (ResultWord *)d.x, (const Word *)a.x, (const Word *)b.x, (const AddendWord *)c.x, Layouts

// Only sums of integers can saturate.
#define __CUWEFT_PRODUCT(shape, Element, Result, Addend, product, ...)                             \
  __CUWEFT_PRODUCT_HEAD(mma_sync, shape, Element, Result, Addend, bool saturate = false) {         \
    constexpr int kSaturates = __is_same(Result, int);                                             \
    if (saturate) return product(__CUWEFT_OPERANDS(__VA_ARGS__), kSaturates);                      \
    product(__CUWEFT_OPERANDS(__VA_ARGS__), 0);                                                    \
  }

#define __CUWEFT_BYTES(shape, name, Element, type, countA, countB)                                 \
  __CUWEFT_FACTOR(matrix_a, shape, Element, Element, int, __imma_##name##_ld_a_##type,             \
                  PlainShare<Element, countA>)                                                     \
  __CUWEFT_FACTOR(matrix_b, shape, Element, Element, int, __imma_##name##_ld_b_##type,             \
                  PlainShare<Element, countB>)                                                     \
  __CUWEFT_PRODUCT(shape, Element, int, int, __imma_##name##_mma_##type, int, int, int)

// A fragment of halves has 16 elements whatever its shape, so some of them repeat.
#define __CUWEFT_DEPTH_16(shape, name, countA, countB)                                             \
  __CUWEFT_ACCUMULATOR(shape, __half, 8, int, __hmma_##name##_ld_c_f16, __hmma_##name##_st_c_f16)  \
  __CUWEFT_ACCUMULATOR(shape, float, 8, float, __hmma_##name##_ld_c_f32, __hmma_##name##_st_c_f32) \
  __CUWEFT_ACCUMULATOR(shape, int, 8, int, __imma_##name##_ld_c, __imma_##name##_st_c_i32)         \
  __CUWEFT_FACTOR(matrix_a, shape, __half, __half, int, __hmma_##name##_ld_a,                      \
                  PlainShare<__half, 16>)                                                          \
  __CUWEFT_FACTOR(matrix_b, shape, __half, __half, int, __hmma_##name##_ld_b,                      \
                  PlainShare<__half, 16>)                                                          \
  __CUWEFT_PRODUCT(shape, __half, __half, __half, __hmma_##name##_mma_f16f16, int, int, int)       \
  __CUWEFT_PRODUCT(shape, __half, __half, float, __hmma_##name##_mma_f16f32, int, int, float)      \
  __CUWEFT_PRODUCT(shape, __half, float, __half, __hmma_##name##_mma_f32f16, int, float, int)      \
  __CUWEFT_PRODUCT(shape, __half, float, float, __hmma_##name##_mma_f32f32, int, float, float)     \
  __CUWEFT_FACTOR(matrix_a, shape, __nv_bfloat16, __nv_bfloat16, int, __mma_bf16_##name##_ld_a,    \
                  PlainShare<__nv_bfloat16, countA>)                                               \
  __CUWEFT_FACTOR(matrix_b, shape, __nv_bfloat16, __nv_bfloat16, int, __mma_bf16_##name##_ld_b,    \
                  PlainShare<__nv_bfloat16, countB>)                                               \
  __CUWEFT_PRODUCT(shape, __nv_bfloat16, float, float, __mma_bf16_##name##_mma_f32, int, float,    \
                   float)                                                                          \
  __CUWEFT_BYTES(shape, name, signed char, s8, countA, countB)                                     \
  __CUWEFT_BYTES(shape, name, unsigned char, u8, countA, countB)

#define __CUWEFT_PACKED(shape, family, type, Stored, count)                                        \
  __CUWEFT_FACTOR(matrix_a, shape, experimental::precision::type, void, int, family##_ld_a_##type, \
                  PackedShare<experimental::precision::type, Stored, count>)                       \
  __CUWEFT_FACTOR(matrix_b, shape, experimental::precision::type, void, int, family##_ld_b_##type, \
                  PackedShare<experimental::precision::type, Stored, count>)

// clang-format off
__CUWEFT_DEPTH_16((16, 16, 16), m16n16k16, 8, 8)
__CUWEFT_DEPTH_16((32, 8, 16), m32n8k16, 16, 4)
__CUWEFT_DEPTH_16((8, 32, 16), m8n32k16, 4, 16)

__CUWEFT_ACCUMULATOR((16, 16, 8), float, 8, float, __mma_tf32_m16n16k8_ld_c, __mma_m16n16k8_st_c_f32)
__CUWEFT_FACTOR(matrix_a, (16, 16, 8), precision::tf32, float, int, __mma_tf32_m16n16k8_ld_a, Share<precision::tf32, float, 4, 4>)
__CUWEFT_FACTOR(matrix_b, (16, 16, 8), precision::tf32, float, int, __mma_tf32_m16n16k8_ld_b, Share<precision::tf32, float, 4, 4>)
__CUWEFT_PRODUCT((16, 16, 8), precision::tf32, float, float, __mma_tf32_m16n16k8_mma_f32, int, float, float)

__CUWEFT_ACCUMULATOR((8, 8, 4), double, 2, double, __dmma_m8n8k4_ld_c, __dmma_m8n8k4_st_c_f64)
__CUWEFT_FACTOR(matrix_a, (8, 8, 4), double, double, double, __dmma_m8n8k4_ld_a, PlainShare<double, 1>)
__CUWEFT_FACTOR(matrix_b, (8, 8, 4), double, double, double, __dmma_m8n8k4_ld_b, PlainShare<double, 1>)
__CUWEFT_PRODUCT((8, 8, 4), double, double, double, __dmma_m8n8k4_mma_f64, double, double, double)

__CUWEFT_ACCUMULATOR((8, 8, 32), int, 2, int, __imma_m8n8k32_ld_c, __imma_m8n8k32_st_c_i32)
__CUWEFT_PACKED((8, 8, 32), __imma_m8n8k32, s4, int, 8)
__CUWEFT_PACKED((8, 8, 32), __imma_m8n8k32, u4, unsigned, 8)
__CUWEFT_PRODUCT((8, 8, 32), experimental::precision::s4, int, int, __imma_m8n8k32_mma_s4, int, int, int)
__CUWEFT_PRODUCT((8, 8, 32), experimental::precision::u4, int, int, __imma_m8n8k32_mma_u4, int, int, int)

__CUWEFT_ACCUMULATOR((8, 8, 128), int, 2, int, __bmma_m8n8k128_ld_c, __bmma_m8n8k128_st_c_i32)
__CUWEFT_PACKED((8, 8, 128), __bmma_m8n8k128, b1, unsigned, 32)
// clang-format on

__CUWEFT_PRODUCT_HEAD(bmma_sync, (8, 8, 128), experimental::precision::b1, int, int,
                      experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
                      experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
#if __CUDA_ARCH__ >= 800
  if (operation == experimental::bmmaBitOpAND)
    return __bmma_m8n8k128_mma_and_popc_b1(__CUWEFT_OPERANDS(int, int, int));
#endif
  if (operation != experimental::bmmaBitOpXOR) __trap();
  __bmma_m8n8k128_mma_xor_popc_b1(__CUWEFT_OPERANDS(int, int, int));
}

#undef __CUWEFT_PACKED
#undef __CUWEFT_DEPTH_16
#undef __CUWEFT_BYTES
#undef __CUWEFT_PRODUCT
#undef __CUWEFT_OPERANDS
#undef __CUWEFT_PRODUCT_HEAD
#undef __CUWEFT_ACCUMULATOR
#undef __CUWEFT_SUM
#undef __CUWEFT_FACTOR

} // namespace wmma
} // namespace nvcuda

#endif
