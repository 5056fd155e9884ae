// Memory of a pool, shared with another process through the runtime.
#include "../support.h"

#include <fcntl.h>
#include <string>
#include <unistd.h>

const cudaMemAllocationHandleType kType = cudaMemHandleTypePosixFileDescriptor;

__global__ void append(int *number, int digit) { printf("%d\n", *number = *number * 10 + digit); }

int main(int count, char **words) {
  cudaMemPool_t pool;
  cudaMemPoolPtrExportData data;
  int *number, descriptor, ends[2];
  if (count > 1) {
    CHECK(read(atoi(words[2]), &data, sizeof data) != sizeof data);
    CHECK(cudaMemPoolImportFromShareableHandle(&pool, (void *)atol(words[1]), kType, 0));
    CHECK(cudaMemPoolImportPointer((void **)&number, pool, &data));
    append<<<1, 1>>>(number, 2);
    return cudaFreeAsync(number, 0) || cudaDeviceSynchronize();
  }
  const cudaMemPoolProps properties = {cudaMemAllocationTypePinned, kType, {cudaMemLocationTypeDevice, 0}};
  CHECK(cudaMemPoolCreate(&pool, &properties) || cudaMallocFromPoolAsync(&number, 4, pool, 0) || cudaMemset(number, 0, 4));
  CHECK(cudaMemPoolExportToShareableHandle(&descriptor, pool, kType, 0) || cudaMemPoolExportPointer(&data, number));
  append<<<1, 1>>>(number, 1);
  CHECK(cudaDeviceSynchronize() || fflush(stdout) || fcntl(descriptor, F_SETFD, 0) || pipe(ends));
  CHECK(write(ends[1], &data, sizeof data) != sizeof data);
  CHECK(system(("'" + std::string(words[0]) + "' " + std::to_string(descriptor) + ' ' + std::to_string(ends[0])).c_str()));
  append<<<1, 1>>>(number, 3);
  return cudaDeviceSynchronize();
}
