// Sixteen host threads use streams, events, graphs and allocations at once, under ThreadSanitizer.
#include "support.h"

#include <thread>
#include <vector>

namespace {

constexpr unsigned kThreads = 16, kRounds = 25;

class ThreadsTest : public DriverTest {
protected:
  // The executors are not instrumented, so the sanitizer cannot see that they start up safely.
  void SetUp() override {
    DriverTest::SetUp();
    ASSERT_OK(launch("add", newCell(), 1));
    ASSERT_OK(cuCtxSynchronize());
  }

  // Adds 1 to the cell, by way of three kinds of memory.
  void carryThroughMemory(CUdeviceptr cell, CUstream stream) const {
    CUdeviceptr plain = 0, pooled = 0;
    void *pinned = nullptr;
    ASSERT_OK(cuMemAlloc(&plain, sizeof(unsigned)));
    ASSERT_OK(cuMemAllocHost(&pinned, sizeof(unsigned)));
    ASSERT_OK(cuMemAllocAsync(&pooled, sizeof(unsigned), stream));
    ASSERT_OK(cuMemcpyAsync(pooled, cell, sizeof(unsigned), stream));
    ASSERT_OK(cuMemcpyDtoHAsync(pinned, pooled, sizeof(unsigned), stream));
    ASSERT_OK(cuMemFreeAsync(pooled, stream));
    ASSERT_OK(
        cuLaunchHostFunc(stream, [](void *word) { ++*static_cast<unsigned *>(word); }, pinned));
    ASSERT_OK(cuMemcpyHtoDAsync(plain, pinned, sizeof(unsigned), stream));
    ASSERT_OK(cuMemcpyAsync(cell, plain, sizeof(unsigned), stream));
    ASSERT_OK(cuMemFreeHost(pinned));
    ASSERT_OK(cuMemFree(plain));
  }

  // Adds 2, in a graph that runs in a stream of its own.
  void detour(CUdeviceptr cell, CUstream stream) const {
    CUstream side = nullptr;
    CUevent event = nullptr;
    CUgraph graph = nullptr;
    CUgraphExec executable = nullptr;
    ASSERT_OK(cuStreamCreate(&side, CU_STREAM_NON_BLOCKING));
    ASSERT_OK(cuEventCreate(&event, CU_EVENT_DEFAULT));
    ASSERT_OK(cuStreamBeginCapture(side, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
    ASSERT_OK(launch("add", cell, 2, side));
    ASSERT_OK(cuStreamEndCapture(side, &graph));
    ASSERT_OK(cuGraphInstantiate(&executable, graph, 0));
    ASSERT_OK(cuEventRecord(event, stream));
    ASSERT_OK(cuStreamWaitEvent(side, event, 0));
    ASSERT_OK(cuGraphLaunch(executable, side));
    ASSERT_OK(cuEventRecord(event, side));
    ASSERT_OK(cuStreamWaitEvent(stream, event, 0));
    ASSERT_OK(cuGraphExecDestroy(executable));
    ASSERT_OK(cuGraphDestroy(graph));
    ASSERT_OK(cuEventDestroy(event));
    ASSERT_OK(cuStreamDestroy(side));
  }

  void work(unsigned index, CUevent common) const {
    ASSERT_OK(cuCtxSetCurrent(context));
    CUstream stream = index % 4 == 0 ? CU_STREAM_LEGACY : CU_STREAM_PER_THREAD;
    if (index % 4 >= 2) ASSERT_OK(cuStreamCreateWithPriority(&stream, index % 2, -int(index)));
    const CUdeviceptr cell = newCell(index);
    for (unsigned round = 0; round < kRounds; ++round) {
      carryThroughMemory(cell, stream);
      detour(cell, stream);
      ASSERT_OK(cuEventRecord(common, stream));
      ASSERT_OK(round % 2 ? cuEventSynchronize(common) : cuStreamWaitEvent(stream, common, 0));
    }
    while (cuStreamQuery(stream) == CUDA_ERROR_NOT_READY) {
    }
    EXPECT_EQ(valueAt(cell), index + 3 * kRounds);
  }
};

TEST_F(ThreadsTest, ShareOneContext) {
  CUevent common = nullptr;
  ASSERT_OK(cuEventCreate(&common, CU_EVENT_DEFAULT));
  std::vector<std::jthread> threads(kThreads);
  for (unsigned index = 0; index < kThreads; ++index)
    threads[index] = std::jthread([this, index, common] { work(index, common); });
}

TEST_F(ThreadsTest, HaveAContextEach) {
  std::vector<std::jthread> threads(kThreads);
  for (std::jthread &thread : threads)
    thread = std::jthread([this] {
      for (int round = 0; round < 4; ++round) {
        CUcontext own = nullptr;
        ASSERT_OK(cuCtxCreate(&own, 0, 0));
        const CUdeviceptr cell = newCell();
        carryThroughMemory(cell, nullptr);
        detour(cell, nullptr);
        EXPECT_EQ(valueAt(cell), 3u);
        ASSERT_OK(launch("add", cell, 1));
        ASSERT_OK(cuCtxDestroy(own));
      }
    });
}

} // namespace
