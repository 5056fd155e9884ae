// For PyTorch's CPU build: what its headers declare of libc10_cuda and libtorch_cuda, and what
// extensions call. A stream's ID is its handle.
#include <ATen/cuda/CUDAContextLight.h>
#include <c10/cuda/CUDAStream.h>
#include <c10/cuda/impl/CUDAGuardImpl.h>
#include <nvToolsExt.h>

#include <array>
#include <deque>

namespace c10::cuda {
namespace {

thread_local std::array<StreamId, C10_COMPILE_TIME_MAX_GPUS> currentStreams;

DeviceIndex orCurrent(DeviceIndex device) {
  TORCH_CHECK(device >= -1 && device < device_count(), "CUDA error: invalid device ordinal");
  return device < 0 ? current_device() : device;
}

} // namespace

void c10_cuda_check_implementation(int32_t error, const char *file, const char *function,
                                   uint32_t line, bool) {
  if (!error) return;
  cudaGetLastError();
  throw AcceleratorError({function, file, line}, error,
                         str("CUDA error: ", cudaGetErrorString(cudaError_t(error))));
}

const char *get_cuda_check_suffix() noexcept { return ""; }
void warn_or_error_on_sync() {}
cudaError_t GetDeviceCount(int *count) { return cudaGetDeviceCount(count); }
DeviceIndex device_count_ensure_non_zero() { return device_count(); }
cudaError_t SetDevice(DeviceIndex device, bool) { return cudaSetDevice(device); }
cudaError_t MaybeSetDevice(DeviceIndex device) { return cudaSetDevice(device); }
DeviceIndex MaybeExchangeDevice(DeviceIndex device) { return ExchangeDevice(device); }
void SetTargetDevice() {}
void set_device(DeviceIndex device, bool) { C10_CUDA_CHECK(cudaSetDevice(device)); }
void device_synchronize() { C10_CUDA_CHECK(cudaDeviceSynchronize()); }

DeviceIndex device_count() noexcept {
  static const int count = [] {
    int found = 0;
    return cudaGetDeviceCount(&found) ? 0 : found;
  }();
  return DeviceIndex(count);
}

cudaError_t GetDevice(DeviceIndex *device) {
  int ordinal = 0;
  const cudaError_t result = cudaGetDevice(&ordinal);
  *device = DeviceIndex(ordinal);
  return result;
}

DeviceIndex current_device() {
  DeviceIndex device = 0;
  C10_CUDA_CHECK(GetDevice(&device));
  return device;
}

DeviceIndex ExchangeDevice(DeviceIndex device) {
  const DeviceIndex before = current_device();
  if (device != before) set_device(device);
  return before;
}

cudaStream_t CUDAStream::stream() const { return reinterpret_cast<cudaStream_t>(id()); }

bool CUDAStream::query() const {
  const DeviceGuard guard(device());
  const cudaError_t result = cudaStreamQuery(stream());
  if (result != cudaErrorNotReady) C10_CUDA_CHECK(result);
  return result == cudaSuccess;
}

void CUDAStream::synchronize() const {
  const DeviceGuard guard(device());
  C10_CUDA_CHECK(cudaStreamSynchronize(stream()));
}

CUDAStream getStreamFromExternal(cudaStream_t stream, DeviceIndex device) {
  return CUDAStream(
      Stream(Stream::UNSAFE, Device(kCUDA, orCurrent(device)), reinterpret_cast<StreamId>(stream)));
}

CUDAStream getDefaultCUDAStream(DeviceIndex device) {
  return getStreamFromExternal(nullptr, device);
}

CUDAStream getCurrentCUDAStream(DeviceIndex device) {
  device = orCurrent(device);
  return CUDAStream(Stream(Stream::UNSAFE, Device(kCUDA, device), currentStreams[device]));
}

void setCurrentCUDAStream(CUDAStream stream) {
  currentStreams[orCurrent(stream.device_index())] = stream.id();
}

// Nothing destroys a stream, so a few are handed out in turn.
CUDAStream getStreamFromPool(int priority, DeviceIndex device) {
  constexpr size_t kStreamsInPool = 32;
  static std::mutex mutex;
  static std::map<std::pair<DeviceIndex, int>, std::deque<cudaStream_t>> pools;
  const DeviceGuard guard(Device(kCUDA, orCurrent(device)));
  const std::scoped_lock lock(mutex);
  std::deque<cudaStream_t> &pool = pools[{current_device(), priority}];
  cudaStream_t stream = nullptr;
  if (pool.size() < kStreamsInPool) {
    C10_CUDA_CHECK(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, priority));
  } else {
    stream = pool.front();
    pool.pop_front();
  }
  pool.push_back(stream);
  return getStreamFromExternal(stream, device);
}

CUDAStream getStreamFromPool(bool isUrgent, DeviceIndex device) {
  return getStreamFromPool(isUrgent ? -1 : 0, device);
}

std::ostream &operator<<(std::ostream &out, const CUDAStream &stream) {
  return out << stream.unwrap();
}

C10_REGISTER_GUARD_IMPL(CUDA, impl::CUDAGuardImpl)

} // namespace c10::cuda

namespace at::cuda {
namespace {

template <class Handle, auto kCreate> Handle handleOfThread() {
  thread_local std::array<Handle, C10_COMPILE_TIME_MAX_GPUS> handles;
  Handle &handle = handles[c10::cuda::current_device()];
  TORCH_CHECK(handle || !kCreate(&handle), "a handle of a CUDA library could not be created");
  return handle;
}

template <class Handle, auto kCreate, auto kSetStream> Handle handleInStream() {
  const Handle handle = handleOfThread<Handle, kCreate>();
  kSetStream(handle, c10::cuda::getCurrentCUDAStream());
  return handle;
}

} // namespace

cudaDeviceProp *getDeviceProperties(c10::DeviceIndex device) {
  static std::vector<cudaDeviceProp> all = [] {
    std::vector<cudaDeviceProp> properties(c10::cuda::device_count());
    for (size_t at = 0; at < properties.size(); ++at)
      C10_CUDA_CHECK(cudaGetDeviceProperties(&properties[at], int(at)));
    return properties;
  }();
  return &all[c10::cuda::orCurrent(device)];
}

cudaDeviceProp *getCurrentDeviceProperties() { return getDeviceProperties(-1); }
int warp_size() { return getCurrentDeviceProperties()->warpSize; }
c10::Allocator *getCUDADeviceAllocator() { return c10::GetAllocator(c10::kCUDA); }

cublasHandle_t getCurrentCUDABlasHandle(bool) {
  return handleInStream<cublasHandle_t, cublasCreate, cublasSetStream>();
}

cublasLtHandle_t getCurrentCUDABlasLtHandle() {
  return handleOfThread<cublasLtHandle_t, cublasLtCreate>();
}

cusparseHandle_t getCurrentCUDASparseHandle() {
  return handleInStream<cusparseHandle_t, cusparseCreate, cusparseSetStream>();
}

cusolverDnHandle_t getCurrentCUDASolverDnHandle() {
  return handleInStream<cusolverDnHandle_t, cusolverDnCreate, cusolverDnSetStream>();
}

namespace blas {
TORCH_API const char *_cublasGetErrorEnum(cublasStatus_t status) {
  return cublasGetStatusName(status);
}
} // namespace blas

} // namespace at::cuda

// Of PyTorch's stable ABI.
extern "C" int32_t aoti_torch_get_current_cuda_stream(int32_t device, void **stream) try {
  *stream = c10::cuda::getCurrentCUDAStream(c10::DeviceIndex(device)).stream();
  return 0;
} catch (const c10::Error &) {
  return 1;
}

// For torch.cuda.nvtx. NVTX is all in its header.
extern "C" int cuweftPushRange(const char *name) { return nvtxRangePushA(name); }
extern "C" int cuweftPopRange() { return nvtxRangePop(); }
extern "C" void cuweftMark(const char *name) { nvtxMarkA(name); }
