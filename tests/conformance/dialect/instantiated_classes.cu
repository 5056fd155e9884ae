// Explicit instantiations of host classes that launch kernels, in relocatable code.
// flags: -std=c++20 -rdc=true
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

template <class T> __global__ void show(T x) { printf("%g\n", double(x)); }

template <class T> struct Base {
  Base() = default;
  Base(const Base &) = default;
  Base &operator=(const Base &) = default;
  virtual ~Base() = default;
  virtual void run() { show<<<1, 1>>>(T(name.size())); }
  constexpr size_t length() const { return name.size(); }
  std::string name = "four";
};

template <class T> struct Derived : Base<T> {
  Derived();
  ~Derived() override;
  Derived(Derived &&) = default;
  Derived &operator=(Derived &&);
  void run() override { show<<<1, 1>>>(T(values.size()) / 2); }
  std::vector<T> values{1, 2, 3};
  std::unique_ptr<T> owned;
  std::shared_ptr<T> shared;
  std::map<int, std::function<void()>> hooks;
};
template <class T> Derived<T>::Derived() = default;
template <class T> Derived<T>::~Derived() = default;
template <class T> Derived<T> &Derived<T>::operator=(Derived &&) = default;

extern template struct Base<int>;
template struct Base<int>;
template struct Base<float>;
template struct Derived<float>;
template class std::vector<std::string>;

__host__ __device__ int onlyOnHost(int n) { return std::to_string(n).size(); }

int main() {
  Base<int>().run();
  std::unique_ptr<Base<float>> derived(new Derived<float>);
  derived->run();
  cudaDeviceSynchronize();
  printf("%d\n", onlyOnHost(123));
}
