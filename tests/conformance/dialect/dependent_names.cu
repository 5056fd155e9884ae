// Dependent types and templates without their keywords, and templates that are read late.
#include <cstdio>

struct Traits {
  using Number = short;
  struct Tile { int side = 8; };
  template <class T> struct Rebind { using Type = T; int value = 5; };
};
template <class T> struct Outer { using Inner = T; };
#define WIDTH(T) int(sizeof(T::Number))

template <class T> __device__ int widths() { return WIDTH(T) + 10 * sizeof(Outer<T>::Inner::Tile); }
template <class T> __device__ int converted(float x) { return T::Number(x) + Outer<int>::Inner(x); }
template <class T> __device__ int made() { return T::template Rebind<int>().value + T::Tile().side; }
template <class T> __device__ int rebound() {
  typename T::Rebind<char>::Type letter = 'a';
  return sizeof letter;
}
template <class T> struct Member {
  __device__ int side() const { return T::Tile().side; }
  typedef typename T::Rebind<long> Wide;
};
// Here the same words name a value.
struct Valued { static const int Number = 3; };
template <class T> __device__ int valueWidth() { return WIDTH(T); }

struct Later;
template <class T> struct User {
  __device__ int read(Later *later) { return later->value; }
};
template <class T> __global__ void early(Later *later) { printf("%d\n", later ? later->value : -1); }
int onHost();
template <class T> __device__ int neverUsed() { return onHost(); }
struct Later { int value; };

__global__ void run() {
  Later later{3};
  printf("%d %d %d %d\n", widths<Traits>(), converted<Traits>(2.5f), made<Traits>(), rebound<Traits>());
  printf("%d %d %d\n", Member<Traits>().side(), valueWidth<Valued>(), User<int>().read(&later));
}

int main() {
  run<<<1, 1>>>();
  early<int><<<1, 1>>>(nullptr);
  return cudaDeviceSynchronize();
}
