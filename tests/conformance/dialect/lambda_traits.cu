// What nvcc's three traits say of each kind of lambda, on the host and in a kernel.
// flags: --extended-lambda
#include <cstdio>

template <class T> __host__ __device__ constexpr int kind() {
  return 100 * __nv_is_extended_device_lambda_closure_type(T) +
         10 * __nv_is_extended_host_device_lambda_closure_type(T) +
         __nv_is_extended_device_lambda_with_preserved_return_type(T);
}
template <class F> __global__ void ask(F) {
  auto inner = [] __device__ {};
  printf(" %d %d\n", kind<F>(), kind<decltype(inner)>());
}
template <class F> void show(F f) {
  printf("%d %d %d", kind<F>(), kind<const F>(), kind<F &>());
  ask<<<1, 1>>>(f);
  cudaDeviceSynchronize();
}
template <class T> void inTemplate() { show([] __device__(T x) -> T { return x; }); }

int main() {
  show([] __device__(int x) { return x; });
  show([] __device__(int x) -> int { return x; });
  show([] __device__(int x) -> decltype(x) { return x; });
  show([] __host__ __device__(int x) -> int { return x; });
  inTemplate<float>();
  auto plain = [] {};
  printf("%d %d\n", kind<decltype(plain)>(), kind<int>());
}
