// nvcc reads a template again once it knows the arguments, and its specialisations take its spaces.
#include <cstdio>

struct Tile {
  using Number = short;
  template <int Row, int Column = 0> __device__ int at(int x) const { return 100 * Row + 10 * Column + x; }
  template <int Scale> static __device__ int scaled(int x) { return Scale * x; }
  __device__ int plain() const { return 6; }
};
template <int> struct Any { using Number = char; };
template <class T> __device__ int bytes() { return sizeof(T); }

template <class T> __device__ void calls(T tile, T *pointer) {
  const int first = tile.at<3>(4), second = T::scaled<5>(3);
  printf("%d %d %d %d\n", first, second, (pointer->at<1, 2>(3)), tile.template plain());
}
template <class T, int N> __device__ void types(T tile) {
  printf("%d %d %d %d %d\n", (T::Number)(70000), bytes<T::Number>(), int(alignof(T::Number)),
         int(sizeof(decltype(tile)::Number)), int(sizeof(Any<(N > 1)>::Number)));
}

template <class T> __device__ int kind(T) { return 1; }
template <> int kind<float>(float) { return 2; }
template int kind<long>(long);
template <class T> __host__ __device__ int both(T) { return 3; }
template <> __device__ int both<float>(float) { return 4; }

template <int N> __global__ void run() {
  const float half = N * 0.5f;
  const int count = half * 4;
  __shared__ int cells[count];
  Tile tile;
  calls(tile, &tile);
  types<Tile, N>(tile);
  printf("%d %d %d %d %d %d\n", kind(1), kind(1.f), kind(1L), both(1), both(1.f), int(sizeof cells));
}

int main() {
  run<3><<<1, 1>>>();
  return cudaDeviceSynchronize();
}
