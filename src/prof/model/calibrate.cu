// Measures the constants of hardware.h. Build it with -arch=sm_90a, and run it on an H100.
#include <algorithm>
#include <cstdio>

constexpr size_t kWords = size_t{1} << 28;
constexpr int kMultiprocessors = 132, kBlocks = 8 * kMultiprocessors, kThreads = 256;

__device__ unsigned rankInGrid() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void nothing() {}

enum class Action { Read, Write, Add };

// Each step moves the whole grid on, through a ring of `ring` elements.
template <Action action, class T>
__global__ void sweep(T *data, unsigned stride, unsigned ring, int steps) {
  unsigned seen = 0, at = rankInGrid() * stride;
#pragma unroll 8
  for (int step = 0; step < steps; ++step, at += kBlocks * kThreads * stride) {
    T *element = &data[at & (ring - 1)];
    if constexpr (action == Action::Read) seen |= __ldcg(element).w;
    if constexpr (action == Action::Write) *element = T{};
    if constexpr (action == Action::Add) atomicAdd(element, 0.0f);
  }
  if (seen) *data = T{};
}

// The data are zeros, but each address has to wait for one.
__global__ void followGlobal(unsigned *data, unsigned ring, int steps) {
  unsigned at = 0;
  for (int step = 0; step < steps; ++step) at = (at + 1056 + data[at]) & (ring - 1);
  data[at] = 0;
}

__global__ void followShared(unsigned *data, int steps) {
  __shared__ unsigned next[64];
  next[threadIdx.x] = data[threadIdx.x];
  unsigned at = 0;
  for (int step = 0; step < steps; ++step) at = next[at];
  data[at] = 0;
}

__global__ void multiplyInTurn(float *data, int steps) {
  float value = data[0];
#pragma unroll 64
  for (int step = 0; step < steps; ++step) value *= value;
  data[0] = value;
}

__global__ void meet(int steps) {
  for (int step = 0; step < steps; ++step) __syncthreads();
}

// Each thread of a short block loads one element, and may store it.
template <class T> __global__ void visit(const T *from, T *to, bool stores) {
  if (const T value = from[rankInGrid()]; stores || value) to[rankInGrid()] = value;
}

__global__ void addAtRandom(unsigned *words, unsigned ring) {
  unsigned mixed = rankInGrid() * 747796405u;
  mixed = (mixed ^ mixed >> 15) * 277803737u;
  atomicAdd(&words[(mixed >> 12) * 32 & (ring - 1)], 0);
}

// Each has four independent chains of products.
__global__ void multiplyInWarps(float *data, int steps) {
  float sums[4][4] = {};
  for (int step = 0; step < steps; ++step)
    for (float (&sum)[4] : sums)
      asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, "
                   "{%4,%4,%4,%4}, {%4,%4}, {%0,%1,%2,%3};"
                   : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
                   : "r"(steps));
  for (float (&sum)[4] : sums) data[rankInGrid()] *= sum[0];
}

__global__ void multiplyInWarpgroups(float *data, int steps) {
  __shared__ __align__(128) char factors[4096];
  const unsigned long long matrix = __cvta_generic_to_shared(factors) >> 4 | 8 << 16 | 16ULL << 32;
  float sums[32] = {};
#define FOUR(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
  asm volatile("wgmma.fence.sync.aligned;");
#pragma unroll 8
  for (int step = 0; step < steps; ++step)
    asm volatile("wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 {%0,%1,%2,%3,%4,%5,%6,%7,%8,"
                 "%9,%10,%11,%12,%13,%14,%15,%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,"
                 "%29,%30,%31}, %32, %32, 1, 1, 1, 0, 0;"
                 : FOUR(0), FOUR(4), FOUR(8), FOUR(12), FOUR(16), FOUR(20), FOUR(24), FOUR(28)
                 : "l"(matrix));
  asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" : FOUR(0));
  if (sums[0] == 1) *data = 0;
}

// With `chained`, each fetch waits for the one before.
template <bool chained> __global__ void sample(cudaTextureObject_t image, float *data, int steps) {
  float sum = 0;
#pragma unroll 8
  for (int step = 0; step < steps; ++step)
    sum += tex2D<float>(image, threadIdx.x % 32 + (chained ? sum : 0.3f), step % 16 + 0.3f);
  if (sum) *data = 0;
}

// Each block fetches 16 KiB again and again, from L2.
__global__ void copyInBulk(const char *data, int steps) {
  __shared__ __align__(128) char tile[16384];
  __shared__ unsigned long long landed;
  const unsigned to = __cvta_generic_to_shared(tile), barrier = __cvta_generic_to_shared(&landed);
  asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;" ::"r"(barrier));
  for (int step = 0; step < steps; ++step)
    asm volatile(
        "{ .reg .pred p; mbarrier.arrive.expect_tx.shared.b64 _, [%0], 16384;"
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes "
        "[%1], [%2], 16384, [%0];"
        "wait: mbarrier.try_wait.parity.shared.b64 p, [%0], %3; @!p bra wait; }" ::"r"(barrier),
        "r"(to), "l"(data + blockIdx.x * sizeof tile), "r"(step % 2));
}

template <class Launch> double nanosecondsOf(Launch launch) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  float times[7];
  for (float &milliseconds : times) {
    meet<<<1, 32>>>(10000); // So that the device need not wait for the host.
    cudaEventRecord(start);
    launch();
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&milliseconds, start, stop);
  }
  std::sort(times, times + 7);
  return 1e6 * times[3];
}

int main() {
  unsigned *words;
  cudaMalloc(&words, 4 * kWords);
  cudaMemset(words, 0, 4 * kWords);
  const auto quads = reinterpret_cast<uint4 *>(words);
  const auto floats = reinterpret_cast<float *>(words);
  const double launchTime = nanosecondsOf([] { nothing<<<1, 1>>>(); });
  printf("%-44s %10.0f ns\n", "launch", launchTime);
  const auto show = [&](const char *what, double count, auto launch) {
    printf("%-44s %10.5f ns\n", what, (nanosecondsOf(launch) - launchTime) / count);
  };
  const auto showSweep = [&](const char *what, double threadsEach, auto kernel, auto data,
                             unsigned stride, unsigned ring, int steps) {
    show(what, double(steps) * kBlocks * kThreads / threadsEach,
         [&] { kernel<<<kBlocks, kThreads>>>(data, stride, ring, steps); });
  };

  show("start a block", 1 << 20, [] { nothing<<<1 << 20, 64>>>(); });
  showSweep("read a sector of DRAM", 2, sweep<Action::Read, uint4>, quads, 1, kWords / 4, 240);
  showSweep("write a sector of DRAM", 2, sweep<Action::Write, uint4>, quads, 1, kWords / 4, 240);
  showSweep("read a sector of L2", 2, sweep<Action::Read, uint4>, quads, 1, 1 << 20, 240);
  showSweep("read a line of L2", 1, sweep<Action::Read, uint4>, quads, 8, 1 << 20, 240);
  showSweep("write a sector of L2", 2, sweep<Action::Write, uint4>, quads, 1, 1 << 20, 240);
  showSweep("write a line of L2", 1, sweep<Action::Write, float>, floats, 32, 1 << 22, 240);
  showSweep("add to a sector", 8, sweep<Action::Add, float>, floats, 1, 1 << 22, 240);
  showSweep("add to a line", 1, sweep<Action::Add, float>, floats, 32, 1 << 22, 240);
  showSweep("add to one address", 1, sweep<Action::Add, float>, floats, 0, 1, 2);
  show("wait for L1", 1e5, [&] { followGlobal<<<1, 1>>>(words, 1 << 12, 100000); });
  show("wait for L2", 1e5, [&] { followGlobal<<<1, 1>>>(words, 1 << 20, 100000); });
  unsigned *unread = words + kWords / 4;
  show("wait for DRAM", 4000, [&] { followGlobal<<<1, 1>>>(unread += 1 << 23, 1 << 23, 4000); });
  show("wait for shared memory", 1e5, [&] { followShared<<<1, 1>>>(words, 100000); });
  show("wait for arithmetic", 1e6, [&] { multiplyInTurn<<<1, 1>>>(floats, 1000000); });
  show("pass a barrier", 1e5, [] { meet<<<1, kThreads>>>(100000); });
  // 32 lines are 8 pieces of 512 bytes.
  show("add in one slice of L2", (1 << 21) / 8, [&] { addAtRandom<<<4096, 512>>>(words, 1024); });

  show("multiply 2^20 in warps", 2000.0 * 4 * 2048 * 8 * kBlocks / (1 << 20),
       [&] { multiplyInWarps<<<kBlocks, kThreads>>>(floats, 2000); });
  show("multiply 2^20 in warpgroups", 2000.0 * 65536 * 2 * kBlocks / (1 << 20),
       [&] { multiplyInWarpgroups<<<kBlocks, kThreads>>>(floats, 2000); });
  show("copy a sector of L2 in bulk", 200.0 * 512 * kBlocks,
       [&] { copyInBulk<<<kBlocks, 1>>>(reinterpret_cast<char *>(words), 200); });
  show("wait for 16 KiB in bulk", 200,
       [&] { copyInBulk<<<1, 1>>>(reinterpret_cast<char *>(words), 200); });
  cudaResourceDesc pixels{cudaResourceTypePitch2D};
  pixels.res.pitch2D = {words + kWords / 2, cudaCreateChannelDesc<float>(), 64, 64, 512};
  cudaTextureDesc sampling{};
  sampling.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t image;
  cudaCreateTextureObject(&image, &pixels, &sampling, nullptr);
  show("sample a texture for a warp", 1000.0 * 8 * kBlocks,
       [&] { sample<false><<<kBlocks, kThreads>>>(image, floats, 1000); });
  show("wait for a texture", 1e4, [&] { sample<true><<<1, 1>>>(image, floats, 10000); });

  // With this much shared memory, blocks run one at a time.
  constexpr int kWaves = 48, kLarge = 120 << 10;
  cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, kLarge);
  cudaFuncSetAttribute(visit<char>, cudaFuncAttributeMaxDynamicSharedMemorySize, kLarge);
  for (const int threads : {128, 512, 1024}) {
    printf("blocks of %d threads:\n", threads);
    show("  replace one", kWaves,
         [&] { nothing<<<kWaves * kMultiprocessors, threads, kLarge>>>(); });
  }

  // The slope from one width to the next, against DRAM's time, is the share that queues.
  const auto showVisits = [&](auto *data, int resident, int sharedBytes, bool stores) {
    const int blocks = kWaves * kMultiprocessors * resident;
    const size_t count = size_t(blocks) * 512;
    size_t unused = 0; // Each launch takes memory that is not in L2.
    printf("%d resident blocks of 512, %zu bytes a thread, %s:\n", resident, sizeof *data,
           stores ? "load and store" : "load");
    show("  a wave", kWaves, [&] {
      visit<<<blocks, 512, sharedBytes>>>(data + unused, data + unused + count, stores);
      unused += 2 * count;
    });
  };
  showVisits(reinterpret_cast<char *>(words + kWords * 7 / 8), 1, kLarge, false);
  for (const bool stores : {false, true}) {
    showVisits(reinterpret_cast<char *>(words), 4, 0, stores);
    showVisits(words, 4, 0, stores);
  }
  return cudaDeviceSynchronize();
}
