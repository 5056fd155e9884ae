// The built-in variables are a real uint3 and dim3: they can be copied, bound and passed on.
#include "../support.h"

static_assert(std::is_same_v<decltype(threadIdx), const uint3>);
static_assert(std::is_same_v<decltype(gridDim), const dim3>);

template <class T> __device__ __noinline__ unsigned digits(const T &v) { return v.x + 10 * v.y + 100 * v.z; }

struct Shape {
  dim3 blockDim, gridDim;
};

__global__ void places(Log log, Shape shape) {
  auto thread = threadIdx;
  thread.x += 1;
  const dim3 block = blockIdx;
  const auto [x, y, z] = blockIdx;
  RECORD(digits(thread));
  RECORD(digits(block) + x + y + z);
  RECORD(digits(threadIdx) + digits(blockDim));
  RECORD(digits(thread.x & 1 ? gridDim : blockDim));
  RECORD(min(threadIdx.x, blockIdx.y));
  RECORD([&] { return threadIdx.y * warpSize; }());
  RECORD(digits(shape.blockDim) - digits(blockDim));
}

int main() {
  const dim3 blockDim(5, 3, 2), gridDim(2, 3, 2);
  runLogged(places, gridDim, blockDim, Shape{blockDim, gridDim});
}
