// The pipeline primitives and arrive-wait barriers, and the classes that wrap them.
#include <cuda_awbarrier.h>
#include <cuda_pipeline.h>
#include "../support.h"

__global__ void stages(Log log, const uint4 *in) {
  __shared__ uint4 tiles[3][64];
  __shared__ __mbarrier_t barrier;
  const unsigned t = threadIdx.x;
  if (t == 0) __mbarrier_init(&barrier, 64);
  for (int stage = 0; stage < 2; ++stage) {
    __pipeline_memcpy_async(&tiles[stage][t], in + stage * 64 + t, 16, stage * 4);
    __pipeline_commit();
  }
  __pipeline_wait_prior(1);
  RECORD(tiles[0][t].w);
  __pipeline_wait_prior(0);
  __syncthreads();
  RECORD(tiles[1][63 - t].z), RECORD(tiles[1][t].w);
  __pipeline_memcpy_async(&tiles[2][t].y, &in[t].x, 4);
  __pipeline_arrive_on(&barrier);
  const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
  while (!__mbarrier_test_wait(&barrier, token)) {}
  RECORD(tiles[2][t ^ 33].y);

  using namespace nvcuda::experimental;
  __shared__ awbarrier gate;
  if (t == 0) init(&gate, 64);
  __syncthreads();
  pipeline batches;
  memcpy_async(tiles[0][t].x, in[t + 7].z, batches);
  batches.commit_and_wait();
  gate.arrive_and_wait();
  RECORD(tiles[0][t ^ 32].x);
}

int main() {
  Buffer<unsigned> in(randomWords(512, 6));
  runLogged(stages, 2, 64, (const uint4 *)in.data);
}
