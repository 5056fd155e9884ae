// More of dynamic parallelism: arguments, templates, long chains, events, memory calls, and errors for each thread.
// flags: -rdc=true
#include "../support.h"

struct Wide { char tag; double scale; int offsets[40]; };

template <class T> __global__ void fill(T *out, char small, Wide wide) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = wide.offsets[threadIdx.x] + small + wide.tag;
  __syncthreads();
  out[threadId()] = staged[blockDim.x - 1 - threadIdx.x] * wide.scale + blockIdx.y;
}

static __global__ void twice(int *cells) { cells[threadIdx.x] *= 2; }
__global__ void release(int *memory) { cudaFree(memory); }

__global__ void memoryCalls(int *out) {
  Wide wide{1, 2.0};
  for (int i = 0; i < 40; ++i) wide.offsets[i] = i * i;
  int *scratch;
  cudaStream_t first, second;
  cudaEvent_t filled;
  out[64] = cudaMalloc(&scratch, 64 * sizeof(int));
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&filled, cudaEventDisableTiming);
  fill<<<dim3(1, 2), 32, 32 * sizeof(int), first>>>(scratch, 3, wide);
  cudaMemsetAsync(scratch + 5, 0, 8, first);
  cudaEventRecord(filled, first);
  cudaStreamWaitEvent(second, filled, 0);
  twice<<<1, 64, 0, second>>>(scratch);
  cudaMemcpyAsync(out, scratch, 64 * sizeof(int), cudaMemcpyDeviceToDevice, second);
  cudaMemcpy2DAsync(out, 16, scratch + 32, 32, 8, 3, cudaMemcpyDeviceToDevice, second);
  release<<<1, 1, 0, cudaStreamTailLaunch>>>(scratch);
}

__global__ void chain(unsigned *number, int left, bool tail) {
  *number = *number * 3 + left;
  if (left) chain<<<1, 1, 0, tail ? cudaStreamTailLaunch : 0>>>(number, left - 1, tail);
}

__global__ void append(unsigned *number, unsigned digit) { *number = *number * 10 + digit; }

__global__ void tails(unsigned *number, bool outer) {
  if (outer) tails<<<1, 1, 0, cudaStreamTailLaunch>>>(number, false);
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(number, outer ? 4 : 3);
  append<<<1, 1>>>(number, outer ? 1 : 2);
}

__global__ void nothing() {}

__global__ void errors(Log log) {
  const unsigned t = threadIdx.x;
  cudaStream_t stream;
  cudaEvent_t event;
  int device = -1, value = 0;
  if (t == 1) nothing<<<0, 1>>>();
  if (t == 2) nothing<<<1, dim3(1, 1, 65)>>>();
  if (t == 3) nothing<<<1, 1, 100000>>>();
  if (t == 4) cudaStreamCreateWithFlags(&stream, cudaStreamDefault);
  if (t == 5) cudaEventCreateWithFlags(&event, cudaEventDefault);
  if (t == 6) nothing<<<dim3(1, 65536), 1>>>();
  if (t == 7) cudaMalloc(&stream, 1ull << 40);
  RECORD(int(cudaPeekAtLastError())), RECORD(int(cudaGetLastError())), RECORD(int(cudaGetLastError()));
  RECORD(cudaGetDevice(&device) + device);
  RECORD(cudaDeviceGetAttribute(&value, cudaDevAttrMaxThreadsPerBlock, 0) + value);
  if (t == 0) printf("%s, %s\n", cudaGetErrorName(cudaErrorInvalidValue), cudaGetErrorString(cudaErrorInvalidValue));
}

__global__ void crash(int *nowhere) { twice<<<1, 1>>>(nowhere); }

int main() {
  Buffer<int> out(65);
  memoryCalls<<<1, 1>>>(out);
  report("memory calls and events", out.read());
  for (bool tail : {false, true}) {
    Buffer<unsigned> number(1);
    chain<<<1, 1>>>(number, 100, tail);
    report("a chain of 100", number.read());
  }
  Buffer<unsigned> number(1);
  tails<<<1, 1>>>(number, true);
  printf("order of tail launches: %u\n", number.read()[0]);
  runLogged(errors, 1, 8);
  crash<<<1, 1>>>(nullptr);
  printf("launch: %s\n", cudaGetErrorName(cudaGetLastError()));
  printf("a child's fault: %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
