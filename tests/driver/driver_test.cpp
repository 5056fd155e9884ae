// What the CPU device promises beyond what a GPU can record. It runs with two devices of 64 MiB.
#include "support.h"

#include <dlfcn.h>
#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <numeric>
#include <vector>

namespace {

constexpr size_t kMiB = 1 << 20;

size_t freeBytes() {
  size_t bytes = 0;
  EXPECT_OK(cuMemGetInfo(&bytes, nullptr));
  return bytes;
}

// Keeps a stream from running until it ends.
class Held {
public:
  explicit Held(CUstream stream) : stream_(stream) {
    EXPECT_OK(cuLaunchHostFunc(
        stream, [](void *flag) { static_cast<std::atomic<bool> *>(flag)->wait(false); },
        &isReleased_));
  }
  ~Held() {
    isReleased_ = true;
    isReleased_.notify_all();
    EXPECT_OK(cuStreamSynchronize(stream_));
  }

private:
  CUstream stream_;
  std::atomic<bool> isReleased_ = false;
};

TEST_F(DriverTest, LogCallbackHearsOfRefusalsUntilItIsRemoved) {
  const auto append = [](void *log, CUlogLevel, char *message, size_t length) {
    static_cast<std::string *>(log)->append(message, length);
  };
  std::string log;
  CUlogsCallbackHandle handle = nullptr;
  CUlogIterator position = 0;
  EXPECT_OK(cuLogsRegisterCallback(append, &log, &handle));
  EXPECT_EQ(cuLogsCurrent(&position, 0), CUDA_ERROR_NOT_SUPPORTED);
  EXPECT_OK(cuLogsUnregisterCallback(handle));
  EXPECT_EQ(cuLogsCurrent(&position, 0), CUDA_ERROR_NOT_SUPPORTED);
  EXPECT_EQ(log, "the CPU device does not support cuLogsCurrent");
  EXPECT_EQ(cuLogsUnregisterCallback(handle), CUDA_ERROR_INVALID_VALUE);
}

TEST_F(DriverTest, DeviceHasTheSizeAskedFor) {
  size_t total = 0;
  ASSERT_OK(cuDeviceTotalMem(&total, 0));
  EXPECT_EQ(total, 64 * kMiB);
  const size_t before = freeBytes();
  CUdeviceptr first = 0, second = 0;
  ASSERT_OK(cuMemAlloc(&first, 40 * kMiB));
  EXPECT_EQ(freeBytes(), before - 40 * kMiB);
  EXPECT_EQ(cuMemAlloc(&second, 40 * kMiB), CUDA_ERROR_OUT_OF_MEMORY);
  ASSERT_OK(cuMemFree(first));
  EXPECT_OK(cuMemAlloc(&second, 40 * kMiB));
}

TEST_F(DriverTest, ManagedMemoryMayExceedTheDevice) {
  CUdeviceptr memory = 0;
  ASSERT_OK(cuMemAllocManaged(&memory, 256 * kMiB, CU_MEM_ATTACH_GLOBAL));
  const CUdeviceptr last = memory + 256 * kMiB - sizeof(unsigned);
  *reinterpret_cast<unsigned *>(last) = 5;
  ASSERT_OK(launch("add", last, 2));
  ASSERT_OK(cuCtxSynchronize());
  EXPECT_EQ(*reinterpret_cast<unsigned *>(last), 7u);
}

TEST_F(DriverTest, PoolReusesWhatTheStreamHasYetToFree) {
  const Held held(nullptr);
  for (int round = 0; round < 100; ++round) {
    CUdeviceptr memory = 0;
    ASSERT_OK(cuMemAllocAsync(&memory, 40 * kMiB, nullptr));
    ASSERT_OK(launch("add", memory, 1));
    ASSERT_OK(cuMemFreeAsync(memory, nullptr));
  }
}

TEST_F(DriverTest, LargeCopiesAndFillsCoverEveryByte) {
  constexpr size_t kRows = 700, kRowWords = 2501, kRowBytes = 4 * kRowWords;
  std::vector<unsigned> source(kRows * kRowWords), back(source.size());
  std::iota(source.begin(), source.end(), 0);
  CUdeviceptr pitched = 0;
  size_t pitch = 0;
  ASSERT_OK(cuMemAllocPitch(&pitched, &pitch, kRowBytes, kRows, 4));
  const CUDA_MEMCPY2D up = {.srcMemoryType = CU_MEMORYTYPE_HOST,
                            .srcHost = source.data(),
                            .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                            .dstDevice = pitched,
                            .dstPitch = pitch,
                            .WidthInBytes = kRowBytes,
                            .Height = kRows};
  const CUDA_MEMCPY2D down = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                              .srcDevice = pitched,
                              .srcPitch = pitch,
                              .dstMemoryType = CU_MEMORYTYPE_HOST,
                              .dstHost = back.data(),
                              .WidthInBytes = kRowBytes,
                              .Height = kRows};
  ASSERT_OK(cuMemcpy2D(&up));
  ASSERT_OK(cuMemsetD2D32(pitched + 4, pitch, 0x01020304, kRowWords / 2, kRows));
  ASSERT_OK(cuMemcpy2D(&down));
  for (size_t row = 0; row < kRows; ++row)
    std::fill_n(&source[row * kRowWords + 1], kRowWords / 2, 0x01020304);
  EXPECT_TRUE(back == source);
}

TEST_F(DriverTest, PeerMemoryFaultsWithoutAccess) {
  CUcontext peer = nullptr;
  ASSERT_OK(cuCtxCreate(&peer, 0, 1));
  const CUdeviceptr cell = newCell(10);
  ASSERT_OK(cuCtxPopCurrent(nullptr));
  ASSERT_OK(cuCtxEnablePeerAccess(peer, 0));
  ASSERT_OK(launch("add", cell, 1));
  EXPECT_EQ(valueAt(cell), 11u);
  ASSERT_OK(cuCtxDisablePeerAccess(peer));
  ASSERT_OK(launch("add", cell, 1));
  EXPECT_EQ(cuCtxSynchronize(), CUDA_ERROR_ILLEGAL_ADDRESS);
  ASSERT_OK(cuCtxPushCurrent(peer));
  EXPECT_EQ(valueAt(cell), 11u);
  EXPECT_OK(cuCtxDestroy(peer));
}

TEST_F(DriverTest, KernelsCannotWriteConstantMemory) {
  CUdeviceptr fixed = 0;
  ASSERT_OK(cuLibraryGetGlobal(&fixed, nullptr, library, "fixed"));
  ASSERT_OK(cuMemsetD32(fixed, 8, 1));
  EXPECT_EQ(valueAt(fixed), 8u);
  ASSERT_OK(launch("add", fixed, 1));
  EXPECT_EQ(cuCtxSynchronize(), CUDA_ERROR_ILLEGAL_ADDRESS);
}

TEST_F(DriverTest, HostIsToldWhenItTouchesDeviceMemory) {
  const CUdeviceptr cell = newCell();
  EXPECT_DEATH(*reinterpret_cast<volatile int *>(cell) = 1,
               "host code wrote to 0x[0-9a-f]+, which is device memory");
}

TEST_F(DriverTest, MoreKernelsThanCoresCanWaitForEachOther) {
  const unsigned count = sysconf(_SC_NPROCESSORS_ONLN) + 3;
  const CUdeviceptr cell = newCell();
  for (unsigned index = 0; index < count; ++index) {
    CUstream stream = nullptr;
    ASSERT_OK(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
    ASSERT_OK(launch("meet", cell, count, stream));
  }
  EXPECT_EQ(valueAt(cell), count);
}

TEST_F(DriverTest, EventOfAContextCoversEveryStreamAndHoldsBackEveryStream) {
  CUstream first = nullptr, second = nullptr;
  CUevent event = nullptr;
  const CUdeviceptr cell = newCell();
  const unsigned value = 7;
  ASSERT_OK(cuStreamCreate(&first, CU_STREAM_NON_BLOCKING));
  ASSERT_OK(cuStreamCreate(&second, CU_STREAM_NON_BLOCKING));
  ASSERT_OK(cuEventCreate(&event, 0));
  {
    const Held held(first);
    ASSERT_OK(cuMemcpyHtoDAsync(cell, &value, sizeof value, first));
    ASSERT_OK(cuCtxRecordEvent(context, event));
    ASSERT_OK(cuCtxWaitEvent(context, event));
    ASSERT_OK(launch("add", cell, 2, second));
    EXPECT_EQ(cuEventQuery(event), CUDA_ERROR_NOT_READY);
    EXPECT_EQ(cuStreamQuery(second), CUDA_ERROR_NOT_READY);
  }
  ASSERT_OK(cuStreamSynchronize(second));
  EXPECT_EQ(valueAt(cell), 9u);
}

TEST_F(DriverTest, StaleHandleNeverStandsForANewObject) {
  CUstream stale = nullptr, fresh = nullptr;
  ASSERT_OK(cuStreamCreate(&stale, 0));
  ASSERT_OK(cuStreamDestroy(stale));
  ASSERT_OK(cuStreamCreate(&fresh, 0));
  EXPECT_EQ(cuStreamQuery(stale), CUDA_ERROR_INVALID_HANDLE);
  EXPECT_OK(cuStreamQuery(fresh));
}

TEST_F(DriverTest, LaunchesAndAllocationsLeakNothing) {
  const CUdeviceptr total = newCell();
  const auto work = [&](int rounds) {
    for (int round = 0; round < rounds; ++round) {
      CUstream stream = nullptr;
      CUevent event = nullptr;
      CUdeviceptr memory = 0;
      cuStreamCreate(&stream, CU_STREAM_DEFAULT);
      cuEventCreate(&event, CU_EVENT_DEFAULT);
      cuMemAllocAsync(&memory, 100, stream);
      launch("add", total, 1, stream);
      cuEventRecord(event, stream);
      cuMemFreeAsync(memory, stream);
      cuEventDestroy(event);
      cuStreamDestroy(stream);
      cuMemFree(newCell());
    }
    return std::pair(mallinfo2().uordblks, freeBytes());
  };
  const auto [heapBefore, freeBefore] = work(1000);
  const auto [heapAfter, freeAfter] = work(50'000);
  EXPECT_LT(heapAfter, heapBefore + 100'000);
  EXPECT_EQ(freeAfter, freeBefore);
  EXPECT_EQ(valueAt(total), 51'000u);
}

TEST_F(DriverTest, ForkedChildIsNotInitialized) {
  if (fork() == 0) _exit(cuCtxSynchronize());
  int status = 0;
  wait(&status);
  EXPECT_EQ(WEXITSTATUS(status), CUDA_ERROR_NOT_INITIALIZED);
}

TEST_F(DriverTest, MachineCodeIsRefusedByName) {
  char log[256] = "";
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, reinterpret_cast<void *>(sizeof log)};
  CUmodule module = nullptr;
  EXPECT_EQ(cuModuleLoadDataEx(&module, "\177ELF\2\1\1", 2, options, values),
            CUDA_ERROR_NO_BINARY_FOR_GPU);
  EXPECT_NE(std::string(log).find("not cubins"), std::string::npos);
}

TEST(EntryPoints, EachIsExportedAndFoundByItsVersion) {
  const auto check = [](const char *name, int version, const char *symbol, cuuint64_t flags) {
    void *address = nullptr;
    EXPECT_OK(cuGetProcAddress(name, &address, version, flags, nullptr));
    EXPECT_TRUE(address && address == dlsym(RTLD_DEFAULT, symbol)) << symbol;
    EXPECT_TRUE(dlsym(RTLD_DEFAULT, name)) << name;
  };
#define CUWEFT_OTHER_CALL(name, revision, perThread, since, ...)                                   \
  check(#name, since, #name #revision, CU_GET_PROC_ADDRESS_LEGACY_STREAM);                         \
  check(#name, since, #name #revision #perThread, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
#define CUWEFT_DRIVER_CALL CUWEFT_OTHER_CALL
#undef cuGraphInstantiate
#include <cuweft/driver/calls.def>

#include "driver/entry/other_forms.def"
}

} // namespace
