// Measures the constants of hardware.h. Build it with -arch=sm_90, and run it on an H100.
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
