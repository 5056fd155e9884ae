// Lambdas of one side stand in default arguments, initialisers and discarded branches, among device lambdas.
// flags: --extended-lambda -std=c++20
#include <algorithm>
#include <cassert>
#include <cstdio>
#include <functional>

template <class F> __global__ void apply(F f) { printf("%d\n", f(10)); }
template <class F> __global__ void both(F f, F g) { printf("%d\n", f(1) + g(2)); }
#ifdef __CUDA_ARCH__
#define LOG(x)
#else
#define LOG(x) [&](int) { static int calls; return calls += x; }(0)
#endif

template <int N> void chosen() {
  LOG(N);
  if constexpr (N == 1) {
    LOG(1);
    apply<<<1, 1>>>([] __device__(int x) { return x + 1; });
  } else {
    apply<<<1, 1>>>([] __device__(int x) { return x + 2; });
  }
  apply<<<1, 1>>>([] __host__ __device__(int x) { return x * N; });
}

static void inStatic(int step = [] { return 3; }()) {
  LOG(step);
  apply<<<1, 1>>>([=] __device__(int x) {
#ifdef __CUDA_ARCH__
    x = [](int y) { return 2 * y; }(x);
#endif
    return x + step;
  });
  LOG(step);
  apply<<<1, 1>>>([=] __device__(int x) { return x - step; });
}

template <class T> struct Owner {
  T value;
  void run() {
    LOG(value);
    const std::function<void()> later = [this] {
      LOG(value);
      const T copy = value;
      apply<<<1, 1>>>([copy] __device__(int x) { return int(x * copy); });
    };
    later();
    auto add = [*this] __device__(int x) { return int(x + value); };
    both<<<1, 1>>>(add, add);
  }
};

int main() {
  chosen<1>(), chosen<7>();
  inStatic();
  Owner<int>{5}.run(), Owner<long>{6}.run();
  for (int i = 0; i < 2; ++i) {
    LOG(i);
    apply<<<1, 1>>>([=] __device__(int x) { return x << i; });
  }
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
