// What test_prof.py profiles. Its argument chooses a part.
#include <cuda_profiler_api.h>
#include <nvtx3/nvToolsExtCudaRt.h>
#include <nvtx3/nvtx3.hpp>

#include <cstdio>
#include <string>

__global__ void strided(const float *in, float *out, int stride, int offset) {
  out[threadIdx.x] = in[threadIdx.x * stride + offset]; // <script>strided</script>
}

template <class T, int kStride, int kSharers> __global__ void banks(T *data) {
  __shared__ T table[1024];
  table[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = table[threadIdx.x / kSharers * kStride];
}

__global__ void atomics(unsigned *data) {
  __shared__ unsigned bins[4];
  atomicAdd(&bins[threadIdx.x % 4], 1);
  atomicAdd(&data[threadIdx.x / 2], 1);
  data[64 + threadIdx.x] = atomicAdd(&data[32], 1) + bins[0];
}

__global__ void arithmetic(float *data, double *wide) {
  float a = data[threadIdx.x];
  asm("{ .reg .f32 p; mul.f32 p, %0, %0; add.f32 %0, p, %0; }" : "+f"(a));
  asm("{ .reg .pred p; setp.lt.u32 p, %1, 5; @p add.rn.f32 %0, %0, %0; }"
      : "+f"(a)
      : "r"(threadIdx.x));
  data[threadIdx.x] = __fmul_rn(a, a);
  if (threadIdx.x % 2) wide[threadIdx.x] = fma(wide[0], 3.0, 1.0);
}

__global__ void chase(unsigned *data, int steps) {
  unsigned at = 0;
  for (int step = 0; step < steps; ++step) at += 64 + data[at];
  data[0] = at;
}

__global__ void increment(char *pages) { ++pages[size_t{blockIdx.x} << 16]; }
__global__ void peek(const char *pages, char *out) { *out = pages[size_t{blockIdx.x} << 16]; }

static void counters(void *memory) {
  const auto floats = static_cast<float *>(memory);
  chase<<<1, 1>>>(static_cast<unsigned *>(memory), 1000);
  strided<<<1, 40>>>(floats, floats + 4096, 1, 1);
  strided<<<1, 32>>>(floats, floats + 4096, 32, 0);
  banks<float, 8, 1><<<1, 32>>>(floats);
  banks<float, 1, 32><<<1, 32>>>(floats);
  banks<double, 2, 1><<<1, 32>>>(static_cast<double *>(memory));
  banks<double, 1, 2><<<1, 32>>>(static_cast<double *>(memory));
  banks<float4, 1, 1><<<1, 32>>>(static_cast<float4 *>(memory));
  atomics<<<1, 32>>>(static_cast<unsigned *>(memory));
  arithmetic<<<2, 32>>>(floats, static_cast<double *>(memory) + 512);
}

static void timeline(char *memory) {
  char host[64] = {};
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  nvtxNameCudaStreamA(stream, "side");
  {
    const nvtx3::scoped_range hostile{"</script><b>\"\xff\x1b"};
  }
  nvtxRangePushW(L"\u00e9\U0001F600");
  cudaMemcpy(memory, host, 64, cudaMemcpyHostToDevice);
  cudaMemcpy(host, memory, 16, cudaMemcpyDefault);
  nvtxRangePop();

  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  increment<<<1, 1, 0, stream>>>(memory);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&executable, graph, 0);
  cudaGraphLaunch(executable, stream);
  cudaProfilerStart();
  peek<<<1, 1, 0, stream>>>(memory, memory + 1);
  cudaProfilerStop();
  peek<<<1, 1, 0, stream>>>(memory, memory + 1);
  cudaDeviceReset();
}

// Twice, the device and then the host touch 64 pages.
static void managed(const std::string &how, char *scratch) {
  constexpr size_t kPages = 64, kBytes = kPages << 16;
  const cudaMemLocation device = {cudaMemLocationTypeDevice, 0}, host = {cudaMemLocationTypeHost};
  char *pages;
  cudaMallocManaged(&pages, kBytes + 0xffff);
  pages += -uintptr_t(pages) & 0xffff;
  memset(pages, 1, kBytes);
  if (how == "read-mostly") cudaMemAdvise(pages, kBytes, cudaMemAdviseSetReadMostly, device);
  int sum = 0;
  for (int round = 0; round < 2; ++round) {
    if (how == "prefetch") cudaMemPrefetchAsync(pages, kBytes, device, 0);
    how == "read-mostly" ? peek<<<kPages, 1>>>(pages, scratch) : increment<<<kPages, 1>>>(pages);
    if (how == "prefetch") cudaMemPrefetchAsync(pages, kBytes, host, 0);
    cudaDeviceSynchronize();
    for (size_t page = 0; page < kPages; ++page) sum += pages[page << 16];
  }
  printf("%d\n", sum);
}

template <class T> __global__ void visit(const T *from, T *to) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  to[i] = from[i];
}

__global__ void addToLines(unsigned *words) { atomicAdd(&words[threadIdx.x % 32 * 32], 1); }

// Kernels like those of calibrate.cu, in 48 waves.
static void estimates(char *memory) {
  constexpr int kBlocks = 48 * 4 * 132, kCount = kBlocks * 512;
  int *values;
  cudaMalloc(&values, 2 * kCount * sizeof(int));
  visit<<<kBlocks, 512>>>((char *)values, (char *)(values + kCount));
  visit<<<kBlocks, 512>>>(values, values + kCount);
  addToLines<<<1024, 512>>>((unsigned *)memory);
}

__global__ void useUnits(cudaTextureObject_t texture, char *out) {
  __shared__ __align__(16) float sums[64];
  float a = tex1Dfetch<float>(texture, threadIdx.x), b = 0, c = 0, d = 0;
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%4,%4,%4}, {%4,%4}, "
      "{%0,%1,%2,%3};"
      : "+f"(a), "+f"(b), "+f"(c), "+f"(d)
      : "r"(0));
  sums[threadIdx.x] = a + b + c + d;
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
  if (threadIdx.x == 0)
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 256;"
                 "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::"l"(out),
                 "r"(unsigned(__cvta_generic_to_shared(sums)))
                 : "memory");
}

static void units(char *memory) {
  cudaResourceDesc resource{cudaResourceTypeLinear};
  resource.res.linear = {memory, cudaCreateChannelDesc<float>(), 256};
  const cudaTextureDesc sampling{};
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  useUnits<<<1, 64>>>(texture, memory + 256);
}

static void many(char *memory) {
  for (nvtxRangeId_t step = 0, last = 0; step <= 200; ++step) {
    const nvtxRangeId_t next = nvtxRangeStartA(std::to_string(step).c_str());
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    increment<<<1, 1, 0, stream>>>(memory);
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
    if (step) nvtxRangeEnd(last);
    last = next;
  }
}

int main(int, char **argv) {
  const std::string part = argv[1];
  char *memory;
  cudaMalloc(&memory, 1 << 20);
  cudaMemset(memory, 0, 1 << 20);
  if (part == "counters") counters(memory);
  if (part == "estimates") estimates(memory);
  if (part == "units") units(memory);
  if (part == "many") many(memory);
  if (part == "timeline") timeline(memory);
  if (part == "managed") managed(argv[2], memory);
  if (part == "crash") {
    increment<<<1, 1>>>(memory);
    cudaDeviceSynchronize();
    peek<<<1, 1>>>(nullptr, memory);
    cudaDeviceSynchronize();
    _Exit(7);
  }
  return cudaDeviceSynchronize();
}
