// For PyTorch's CPU build: the device's allocator. Each tensor is an allocation of its own from the
// driver's pool, in the order of its stream, which is how PyTorch's caching allocator behaves.
#include <c10/cuda/CUDACachingAllocator.h>

#include <map>

namespace c10::cuda::CUDACachingAllocator {

// Python makes this class from the installed header. Each function that is pure there fails by
// name.
#include "refusing_allocator.inc"

namespace {

class PoolAllocator final : public RefusingAllocator {
public:
  PoolAllocator() {
    allocator = this;
    SetAllocator(kCUDA, this);
  }

  DataPtr allocate(size_t bytes) override {
    void *memory = raw_alloc(bytes);
    return {memory, memory, raw_deleter(), Device(kCUDA, current_device())};
  }

  DeleterFnPtr raw_deleter() const override { return CUDACachingAllocator::raw_delete; }
  void *raw_alloc(size_t bytes) override {
    return raw_alloc_with_stream(bytes, getCurrentCUDAStream());
  }

  void *raw_alloc_with_stream(size_t bytes, cudaStream_t handle) override {
    if (!bytes) return nullptr;
    const CUDAStream stream = getStreamFromExternal(handle, current_device());
    void *memory = nullptr;
    const cudaError_t result = cudaMallocAsync(&memory, bytes, stream);
    if (result == cudaErrorMemoryAllocation) cudaGetLastError();
    TORCH_CHECK_WITH(OutOfMemoryError, result != cudaErrorMemoryAllocation,
                     "CUDA out of memory. Tried to allocate ", bytes, " bytes.");
    C10_CUDA_CHECK(result);
    const std::scoped_lock lock(mutex_);
    const auto &[block, isNew] = blocks_.emplace(memory, Block{bytes, stream});
    count(block->second, &CachingAllocator::Stat::increase);
    return memory;
  }

  // It runs in destructors. After a fault it has nothing to free, and the next call tells why.
  void raw_delete(void *memory) override {
    std::unique_lock lock(mutex_);
    const auto node = blocks_.extract(memory);
    if (!node) return;
    const Block &block = node.mapped();
    count(block, &CachingAllocator::Stat::decrease);
    lock.unlock();
    int device = 0;
    cudaGetDevice(&device);
    cudaSetDevice(block.stream.device_index());
    for (const CUDAStream &user : block.otherUsers) {
      cudaEvent_t done = nullptr;
      cudaEventCreateWithFlags(&done, cudaEventDisableTiming);
      cudaEventRecord(done, user);
      cudaStreamWaitEvent(block.stream, done);
      cudaEventDestroy(done);
    }
    cudaFreeAsync(memory, block.stream);
    cudaSetDevice(device);
  }

  void recordStream(const DataPtr &memory, CUDAStream stream) override {
    const std::scoped_lock lock(mutex_);
    if (const auto found = blocks_.find(memory.get()); found != blocks_.end())
      found->second.otherUsers.insert(stream);
  }

  void copy_data(void *to, const void *from, size_t bytes) const override {
    C10_CUDA_CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, getCurrentCUDAStream()));
  }

  bool initialized() override { return true; }
  std::string name() override { return "cudaMallocAsync"; }
  // The pool gives back what is free whenever a stream is awaited.
  void emptyCache(MempoolId_t) override { device_synchronize(); }

  DeviceStats getDeviceStats(DeviceIndex device) override {
    const std::scoped_lock lock(mutex_);
    return stats_[device];
  }

  void resetPeakStats(DeviceIndex device) override {
    reset(device, &CachingAllocator::Stat::reset_peak);
  }
  void resetAccumulatedStats(DeviceIndex device) override {
    reset(device, &CachingAllocator::Stat::reset_accumulated);
  }

private:
  using Stat = CachingAllocator::Stat;

  struct Block {
    size_t bytes;
    CUDAStream stream;
    std::unordered_set<CUDAStream> otherUsers;
  };

  template <class Visit> void eachCounter(DeviceIndex device, size_t bytes, Visit visit) {
    constexpr size_t kGranule = 512; // PyTorch counts in these.
    const size_t rounded = (bytes + kGranule - 1) / kGranule * kGranule;
    DeviceStats &stats = stats_[device];
    visit(stats.allocation[0], 1);
    visit(stats.requested_bytes[0], bytes);
    for (auto *counters : {&stats.allocated_bytes, &stats.active_bytes, &stats.reserved_bytes})
      visit(counters->front(), rounded);
  }

  void count(const Block &block, void (Stat::*change)(size_t)) {
    eachCounter(block.stream.device_index(), block.bytes, std::mem_fn(change));
  }

  void reset(DeviceIndex device, void (Stat::*change)()) {
    const std::scoped_lock lock(mutex_);
    eachCounter(device, 0, [&](Stat &counter, size_t) { (counter.*change)(); });
  }

  std::mutex mutex_;
  std::unordered_map<void *, Block> blocks_;
  std::map<DeviceIndex, DeviceStats> stats_;
};

} // namespace

std::atomic<CUDAAllocator *> allocator;

// Tensors may outlive static objects.
[[gnu::constructor]] static void installAllocator() {
  new PoolAllocator;
} // NOLINT(bugprone-unused-return-value)

} // namespace c10::cuda::CUDACachingAllocator
