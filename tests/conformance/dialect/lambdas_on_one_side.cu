// Lambdas that only one side sees stand before device lambdas: in templates, packs and macros.
// flags: --extended-lambda
#include <cstdio>

template <class F> __global__ void apply(F f) { printf("%d\n", f(10)); }
#define RUN(step) apply<<<1, 1>>>([=] __device__(int x) { return x + step; })
#ifdef __CUDA_ARCH__
#define ON_HOST(...)
#define ON_DEVICE(...) __VA_ARGS__
#else
#define ON_HOST(...) __VA_ARGS__
#define ON_DEVICE(...)
#endif

template <class T> void generic(T step) {
  ON_HOST([](int x) { return x; }(1);) RUN(step); RUN(2 * step);
}

inline void nested() {
  ON_DEVICE([](int) {}(1); [](int) {}(2);)
  auto first = [](int step) { RUN(step); };
  ON_HOST([](int) {}(3);)
  auto second = [](int step) { ON_HOST([](int x) { return x; }(1);) RUN(-step); };
  first(3), second(3);
}

struct Owner {
  void run() {
#ifdef __CUDA_ARCH__
    auto each = [] __device__(int x) { return 7 * x; };
#else
    [](int x) { return x; }(0);
    auto each = [] __device__(int x) { return 7 * x; };
#endif
    apply<<<1, 1>>>(each);
    RUN(1000);
  }
};

template <int Step> void one() { ON_HOST([](int x) { return x; }(1);) RUN(Step); }
template <int... Steps> void all() { (one<Steps>(), ...); }

int main() {
  generic(1), generic(short(100));
  nested();
  Owner().run();
  all<4, 5>();
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
