// Which element of a matrix each lane's fragment holds, for every shape, type and layout; and sub-byte products.
#include <mma.h>
#include "../support.h"

using namespace nvcuda::wmma;
namespace narrow = experimental::precision;

constexpr unsigned kStride = 32;

// Each element in memory is its row, or else its column.
template <class Fragment, class T> __global__ void load(const T *matrix, int *out, layout_t layout) {
  Fragment held;
  if constexpr (Fragment::kIsSum) load_matrix_sync(held, matrix, kStride, layout);
  else load_matrix_sync(held, matrix, kStride);
  for (int i = 0; i < held.num_elements; ++i) out[i * 32 + threadIdx.x] = out[i * 32 + threadIdx.x] * 256 + int(held.x[i]);
}

template <class Use, int M, int N, int K, class Element, class Layout> struct Held : fragment<Use, M, N, K, Element, Layout> {
  static constexpr bool kIsSum = std::is_same_v<Use, accumulator>;
};

template <class Use, int M, int N, int K, class Element, class T, class Layout>
void show(const char *type, const char *use, layout_t layout) {
  using Fragment = Held<Use, M, N, K, Element, Layout>;
  Buffer<int> out(Fragment::num_elements * 32);
  for (bool rows : {true, false}) {
    std::vector<T> matrix;
    for (unsigned i = 0; i < kStride * kStride; ++i)
      matrix.push_back(T(float(rows == (layout == mem_row_major) ? i / kStride : i % kStride)));
    load<Fragment><<<1, 32>>>(Buffer<T>(matrix).data, out.data, layout);
  }
  printf("%dx%dx%d %s %s by ", M, N, K, type, use);
  report(layout == mem_row_major ? "rows" : "columns", out.read());
}

template <int M, int N, int K, class Element, class T = Element> void factors(const char *type) {
  show<matrix_a, M, N, K, Element, T, row_major>(type, "a", mem_row_major);
  show<matrix_a, M, N, K, Element, T, col_major>(type, "a", mem_col_major);
  show<matrix_b, M, N, K, Element, T, row_major>(type, "b", mem_row_major);
  show<matrix_b, M, N, K, Element, T, col_major>(type, "b", mem_col_major);
}

template <int M, int N, int K, class T> void sums(const char *type) {
  for (layout_t layout : {mem_row_major, mem_col_major}) show<accumulator, M, N, K, T, T, void>(type, "c", layout);
}

template <int M, int N> void depth16() {
  factors<M, N, 16, half>("half"), factors<M, N, 16, __nv_bfloat16>("bfloat16"), factors<M, N, 16, unsigned char>("u8");
  sums<M, N, 16, half>("half"), sums<M, N, 16, float>("float"), sums<M, N, 16, int>("int");
}

template <int K, class Element> __global__ void packed(const unsigned *in, int *out) {
  fragment<matrix_a, 8, 8, K, Element, row_major> a;
  fragment<matrix_b, 8, 8, K, Element, col_major> b;
  fragment<accumulator, 8, 8, K, int> c;
  fill_fragment(c, 5);
  load_matrix_sync(a, in, 2 * K);
  load_matrix_sync(b, in + 64, K);
  for (int round = 0; round < 2; ++round) {
    if constexpr (K == 128) bmma_sync(c, a, b, c, round ? experimental::bmmaBitOpAND : experimental::bmmaBitOpXOR);
    else mma_sync(c, a, b, c);
    fill_fragment(b, K == 128 ? 1 : 3);
  }
  store_matrix_sync(out, c, 8, mem_col_major);
}

int main() {
  depth16<16, 16>(), depth16<32, 8>(), depth16<8, 32>();
  factors<16, 16, 8, precision::tf32, float>("tf32"), sums<16, 16, 8, float>("float");
  factors<8, 8, 4, double>("double"), sums<8, 8, 4, double>("double");
  Buffer<unsigned> in(randomWords(96, 7));
  Buffer<int> out(64);
  packed<32, narrow::s4><<<1, 32>>>(in, out), report("s4", out.read());
  packed<32, narrow::u4><<<1, 32>>>(in, out), report("u4", out.read());
  packed<128, narrow::b1><<<1, 32>>>(in, out), report("b1", out.read());
}
