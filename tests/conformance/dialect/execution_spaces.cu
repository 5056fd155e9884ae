// nvcc gathers a function's execution spaces from all of its declarations.
#include <cstdio>

__host__ __device__ int first(int);
int first(int x) { return x + 1; }

template <class T> __host__ __device__ T generic(T);
template <class T> T generic(T x) { return 2 * x; }

extern "C" __host__ __device__ int plain(int);
extern "C" int plain(int x) { return x + 10; }

class Counter {
public:
  __host__ __device__ Counter();
  __host__ __device__ const int &value() const;
  __device__ void addThreads();

private:
  int value_;
};

Counter::Counter() : value_(100) {}
const int &Counter::value() const { return value_; }
void Counter::addThreads() { value_ += blockDim.x; }

__global__ void kernel() {
  Counter counter;
  counter.addThreads();
  if (threadIdx.x == 0) printf("device %d %d %d %d\n", first(1), generic(2), plain(3), counter.value());
}

int main() {
  printf("host %d %d %d %d\n", first(1), generic(2), plain(3), Counter().value());
  kernel<<<1, 7>>>();
  cudaDeviceSynchronize();
}
