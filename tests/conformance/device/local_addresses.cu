// A local variable has the same generic address in every thread, and each thread reaches its own copy there.
#include "../support.h"

__device__ __noinline__ int sumThrough(const int *values, int count) {
  int sum = 0;
  for (int i = 0; i < count; ++i) sum += values[i];
  return sum;
}

__global__ void compare(Log log, int *elsewhere, int count, int **ofBlock) {
  __shared__ int *volatile published;
  int own[6];
  for (int i = 0; i < 6; ++i) own[i] = 10 * threadId() + i;
  if (threadIdx.x == 37) published = ofBlock[blockIdx.x] = own;
  __syncthreads();
  int *const theirs = published;
  RECORD(theirs == own);
  RECORD(__isLocal(theirs));
  RECORD(__isGlobal(theirs));
  RECORD(sumThrough(theirs, count));
  theirs[count - 1] = -int(threadId());
  RECORD(own[count - 1]);
  RECORD(__cvta_local_to_generic(__cvta_generic_to_local(theirs + 1)) == own + 1);
  RECORD(sumThrough(threadIdx.x % 3 ? own + 1 : elsewhere, count));
  RECORD(__shfl_xor_sync(kFullMask, u64(own), 1) == u64(own));
}

__global__ void print() {
  char word[] = "thread ?";
  word[7] = '0' + threadIdx.x;
  if (threadIdx.x == 3) printf("%s\n", word);
}

int main() {
  const Buffer<int> elsewhere(std::vector<int>{1, 2, 3, 4, 5});
  Buffer<u64> ofBlock(64);
  runLogged(compare, 64, 96, elsewhere, 4, (int **)ofBlock.data);
  const std::vector<u64> addresses = ofBlock.read();
  printf("the same in all blocks: %s\n", yesNo(addresses == std::vector<u64>(64, addresses[0])));
  print<<<1, 4>>>();
  CHECK(cudaDeviceSynchronize());
}
