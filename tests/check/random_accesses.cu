// Runs a random series of accesses and barriers, of which at most one lane's access is wrong, and
// prints the kind of finding that it deserves. That is worked out here, byte by byte. Blocks are
// alike but for that lane, as they are in most kernels.
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

constexpr int kBlocks = 24, kThreads = 64, kSteps = 10, kArrayBytes = 2304;

struct Step {
  bool isShared, writes, endsStretch;
  int bytes, start, stride, blockStride; // The last three count elements.
  bool takesPart[kBlocks][kThreads];

  __host__ __device__ int offsetOf(int block, int thread) const {
    return (start + thread * stride + (isShared ? 0 : block * blockStride)) * bytes;
  }
};

__device__ unsigned sums[kBlocks][kThreads];

template <class T> __device__ unsigned access(const Step &step, char *array, unsigned value) {
  T *element = reinterpret_cast<T *>(array) + step.offsetOf(blockIdx.x, threadIdx.x) / sizeof(T);
  if (!step.writes) return *element % 251;
  *element = T(value);
  return 0;
}

__device__ __forceinline__ unsigned perform(const Step &step, char *array, unsigned value) {
  return step.bytes == 1   ? access<unsigned char>(step, array, value)
         : step.bytes == 2 ? access<unsigned short>(step, array, value)
         : step.bytes == 4 ? access<unsigned>(step, array, value)
                           : access<unsigned long long>(step, array, value);
}

// The checker takes other paths in a kernel with atomics.
template <bool kIsAtomic> __global__ void run(const Step *steps, char *global) {
  __shared__ alignas(16) char shared[kArrayBytes];
  unsigned total = 0;
  for (int index = 0; index < kSteps; ++index) {
    const Step &step = steps[index];
    const unsigned value = (blockIdx.x * kThreads + threadIdx.x) * kSteps + index;
    if (step.takesPart[blockIdx.x][threadIdx.x])
      total += step.isShared ? perform(step, shared, value) : perform(step, global, value);
    if (step.endsStretch) __syncthreads();
  }
  if (kIsAtomic)
    atomicAdd(&sums[0][0], total);
  else
    sums[blockIdx.x][threadIdx.x] = total;
}

class Oracle {
public:
  // What is wrong with the access, if anything.
  const char *judge(const Step &step, int block, int thread) {
    const char *fault = nullptr;
    for (int byte = 0; byte < step.bytes; ++byte) {
      bool isWritten = !step.isShared;
      for (const Use &use : usesOf(step, block, thread, byte)) {
        const bool isOrdered =
            use.block == block && (use.thread == thread || use.stretch < stretch);
        if (!isOrdered && (use.writes || step.writes)) return "race";
        isWritten |= use.writes;
      }
      if (!isWritten && !step.writes)
        fault = byte == 0 || fault == kUnwritten ? kUnwritten : kVague;
      if (isWritten && fault) fault = kVague;
    }
    return fault;
  }

  void add(const Step &step, int block, int thread) {
    for (int byte = 0; byte < step.bytes; ++byte)
      usesOf(step, block, thread, byte).push_back({block, thread, stretch, step.writes});
  }

  static constexpr char kUnwritten[] = "uninitialized", kVague[] = "partly unwritten";
  int stretch = 0;

private:
  struct Use {
    int block, thread, stretch;
    bool writes;
  };

  std::vector<Use> &usesOf(const Step &step, int block, int thread, int byte) {
    const int array = step.isShared ? (kBlocks + block) * kArrayBytes : 0;
    return uses_[array + step.offsetOf(block, thread) + byte];
  }

  std::vector<std::vector<Use>> uses_{2 * kBlocks * kArrayBytes};
};

int main(int, char **argv) {
  const int seed = std::atoi(argv[1]);
  std::mt19937 random(seed);
  const auto pick = [&](std::vector<int> choices) { return choices[random() % choices.size()]; };
  // A word remembers one write, so a race on a part of it may go unseen.
  const bool wantsFault = seed % 2;
  const int faultyStep = random() % kSteps, faultyBlock = random() % kBlocks;
  const char *fault = nullptr;
  std::vector<Step> steps(kSteps);
  Oracle oracle;
  for (int index = 0; index < kSteps; ++index) {
    Step &step = steps[index];
    step = {bool(pick({0, 1})),
            bool(pick({0, 1})),
            bool(pick({0, 0, 1})),
            wantsFault ? pick({4, 4, 8}) : pick({1, 2, 4, 4, 8}),
            pick({0, 0, 1, 5, 16, 32, 77}),
            pick({1, 1, 1, 1, 2, 0}),
            pick({0, 0, 64, 128, 70, 200})};
    const uint64_t threads = pick({0, 0, 1}) ? uint64_t{random()} << 32 | random() : UINT64_MAX;
    for (int block = 0; block < kBlocks; ++block)
      for (int thread = 0; thread < kThreads; ++thread) {
        if (!(threads >> thread & 1)) continue;
        const char *verdict = oracle.judge(step, block, thread);
        const bool isPlanted = verdict && verdict != Oracle::kVague && wantsFault && !fault &&
                               index >= faultyStep && block == faultyBlock && random() % 8 == 0;
        if (isPlanted) fault = verdict;
        step.takesPart[block][thread] = !verdict || isPlanted;
        if (step.takesPart[block][thread]) oracle.add(step, block, thread);
      }
    oracle.stretch += step.endsStretch;
  }

  Step *copy;
  char *global;
  cudaMalloc(&copy, kSteps * sizeof(Step));
  cudaMalloc(&global, kBlocks * kArrayBytes);
  cudaMemcpy(copy, steps.data(), kSteps * sizeof(Step), cudaMemcpyHostToDevice);
  cudaMemset(global, 0, kBlocks * kArrayBytes);
  (pick({0, 0, 1}) ? run<true> : run<false>)<<<kBlocks, kThreads>>>(copy, global);
  std::puts(fault ? fault : "nothing");
  return cudaFree(copy) || cudaFree(global);
}
