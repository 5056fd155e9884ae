// For PyTorch's CPU build: how its core learns that there is a CUDA device.
#include <ATen/EmptyTensor.h>
#include <ATen/detail/CUDAHooksInterface.h>
#include <c10/core/DeviceGuard.h>
#include <c10/cuda/CUDAFunctions.h>

#include <array>

namespace at {
namespace {

// random.h draws numbers from it.
class SeedAndOffset final : public c10::GeneratorImpl {
public:
  explicit SeedAndOffset(DeviceIndex device)
      : GeneratorImpl(Device(kCUDA, device), DispatchKeySet(DispatchKey::CUDA)) {}

  void set_current_seed(uint64_t seed) override { state_ = {seed, 0}; }
  uint64_t current_seed() const override { return state_.seed; }
  void set_offset(uint64_t offset) override { state_.offset = offset; }
  uint64_t get_offset() const override { return state_.offset; }

  uint64_t seed() override {
    set_current_seed(c10::detail::getNonDeterministicRandom(true));
    return state_.seed;
  }

  void set_state(const TensorImpl &state) override {
    detail::check_rng_state(state);
    TORCH_CHECK(state.numel() == sizeof state_, "RNG state is wrong size");
    std::memcpy(&state_, state.data(), sizeof state_);
  }

  c10::intrusive_ptr<TensorImpl> get_state() const override {
    const TensorBase state = detail::empty_cpu({sizeof state_}, kByte);
    std::memcpy(state.mutable_data_ptr(), &state_, sizeof state_);
    return state.getIntrusivePtr();
  }

private:
  GeneratorImpl *clone_impl() const override {
    auto *copy = new SeedAndOffset(device().index());
    copy->state_ = state_;
    return copy;
  }

  struct {
    uint64_t seed = c10::default_rng_seed_val, offset = 0;
  } state_;
};

struct PinnedAllocator final : Allocator {
  DataPtr allocate(size_t bytes) override {
    void *memory = nullptr;
    if (bytes) C10_CUDA_CHECK(cudaHostAlloc(&memory, bytes, cudaHostAllocPortable));
    return {memory, memory, [](void *freed) { cudaFreeHost(freed); }, kCPU};
  }

  void copy_data(void *to, const void *from, size_t bytes) const override {
    default_copy_data(to, from, bytes);
  }
};

// Python makes them, so that torch.cuda.default_generators can hold the same ones.
auto &defaultGenerators = *new std::array<Generator, C10_COMPILE_TIME_MAX_GPUS>;

cudaPointerAttributes attributesOf(const void *pointer) {
  cudaPointerAttributes attributes{};
  if (pointer) C10_CUDA_CHECK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes;
}

struct CUDAHooks final : CUDAHooksInterface {
  explicit CUDAHooks(CUDAHooksArgs) {}

  void init() const override {}
  bool isBuilt() const override { return true; }
  bool hasCUDART() const override { return true; }
  long versionCUDART() const override { return CUDART_VERSION; }
  std::string showConfig() const override { return "  - CUDA: cuweft's CPU device\n"; }
  bool hasCUDA() const override { return deviceCount() > 0; }
  bool isAvailable() const override { return hasCUDA(); }
  int getNumGPUs() const override { return deviceCount(); }
  DeviceIndex deviceCount() const override { return c10::cuda::device_count(); }
  DeviceIndex getCurrentDevice() const override { return c10::cuda::current_device(); }
  bool hasPrimaryContext(DeviceIndex) const override { return true; }
  Allocator *getCUDADeviceAllocator() const override { return GetAllocator(kCUDA); }
  Generator getNewGenerator(DeviceIndex device) const override {
    return make_generator<SeedAndOffset>(device);
  }
  bool isPinnedPtr(const void *data) const override {
    return attributesOf(data).type == cudaMemoryTypeHost;
  }
  Device getDeviceFromPtr(void *data) const override {
    return {kCUDA, DeviceIndex(attributesOf(data).device)};
  }

  const Generator &getDefaultGenerator(DeviceIndex device) const override {
    const Generator &generator = defaultGenerators.at(device < 0 ? getCurrentDevice() : device);
    TORCH_CHECK(generator.defined(), "CUDA is not initialised: call torch.cuda.init() first");
    return generator;
  }

  Allocator *getPinnedMemoryAllocator() const override {
    static PinnedAllocator allocator;
    return &allocator;
  }

  void deviceSynchronize(DeviceIndex device) const override {
    const DeviceGuard guard(Device(kCUDA, device));
    c10::cuda::device_synchronize();
  }
};

} // namespace

REGISTER_CUDA_HOOKS(CUDAHooks);

extern "C" void cuweftUseAsDefault(c10::GeneratorImpl *generator) {
  defaultGenerators.at(generator->device().index()) =
      Generator(c10::intrusive_ptr<c10::GeneratorImpl>::reclaim_copy(generator));
}

} // namespace at
