// libcu++'s access properties only steer a cache, so accesses through them give what plain ones give.
// flags: -arch=sm_90
#include <cuda/annotated_ptr>
#include "../support.h"

using Property = cuda::access_property;

__global__ void use(Log log, int *data, cuda::annotated_ptr<const int, Property> fromHost, int count) {
  __shared__ int tile[32];
  const int t = threadIdx.x;
  const cuda::annotated_ptr<int, Property::streaming> streaming(data);
  const cuda::annotated_ptr<int, Property::persisting> persisting(data);
  const cuda::annotated_ptr<int, Property::shared> shared(tile);
  const Property part(Property::persisting{}, 0.5f, Property::streaming{});
  const Property range(data, 64, count * sizeof(int), Property::persisting{});
  cuda::apply_access_property(data, count * sizeof(int), Property::persisting{});
  cuda::apply_access_property(data, count * sizeof(int), Property::normal{});
  RECORD(fromHost[t]);
  shared[t] = streaming[t] + persisting[t + 32];
  RECORD(tile[t]);
  RECORD(cuda::associate_access_property(data, part)[t]);
  cuda::associate_access_property(data, range)[t] = -t;
  RECORD(data[t]);
  RECORD(cuda::associate_access_property(data + t, Property::normal{}) == data + t);
  __syncthreads();
  if (t == 0) cuda::discard_memory(data + 64, 64 * sizeof(int));
}

int main() {
  const Buffer<int> data(smallIntegers<int>(128, 100, 1));
  runLogged(use, 1, 32, data, cuda::annotated_ptr<const int, Property>(data, Property(Property::streaming{}, 0.25f)), 128);
}
