// A const float is a constant in sizes, template arguments, enumerators and assertions.
#include <cstdio>

namespace grid {
const float step = 0.5f, length = 4 * step;
float variable = 1;
}
const double ratio = grid::length / grid::step, atRunTime = grid::variable;
const int cells = ratio * 2;
static const float half = 0.5f, third = 3.f, quarter = 0.25f, fifth = 5.f;

template <int N> __global__ void sized() { printf("%d\n", N); }
struct Row { char bytes[cells]; };

template <class T> __global__ void local() {
  const float scale = 1.5f;
  const int count = scale * 2;
  __shared__ T values[count];
  T own[count] = {1, 2, 3};
  enum { Halves = int(8 * half) };
  static_assert(third > 2, "");
  constexpr float twice = 2 * quarter;
  values[0] = own[2];
  printf("%d %d %d %g\n", int(sizeof values), int(values[0]), Halves, twice);
}

int main() {
  sized<int(fifth)><<<1, 1>>>();
  sized<cells><<<1, 1>>>();
  local<short><<<1, 1>>>();
  cudaDeviceSynchronize();
  printf("%d %g\n", int(sizeof(Row)), atRunTime);
}
