// Random numbers. A CUDA generator is a seed and an offset, and each operator draws from a CPU
// generator that those two have seeded.
#pragma once

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/core/Tensor.h>
#include <ATen/detail/CUDAHooksInterface.h>

namespace cuweft::pytorch {

inline at::Generator nextHostGenerator(const std::optional<at::Generator> &given,
                                       c10::Device device) {
  at::Generator generator = given && given->defined()
                                ? *given
                                : at::detail::getCUDAHooks().getDefaultGenerator(device.index());
  TORCH_CHECK(generator.device().is_cuda(),
              "Expected a 'cuda' device type for generator but found '", generator.device().type(),
              "'");
  const std::scoped_lock lock(generator.mutex());
  const uint64_t offset = generator.get_offset();
  generator.set_offset(offset + 4); // The least step that PyTorch allows.
  // The CPU's generator keeps only the low half of its seed.
  constexpr uint64_t kOdd = 0x9e3779b97f4a7c15;
  const uint64_t seed = (generator.current_seed() + 1) * kOdd;
  return at::detail::createCPUGenerator(((seed ^ seed >> 32) + offset) * kOdd >> 32);
}

// For the kernels that take no generator: lends its state to the CPU's default one.
class DefaultGeneratorLoan {
public:
  explicit DefaultGeneratorLoan(const at::Generator &lender) { swapIn(lender.get_state()); }
  DefaultGeneratorLoan(const DefaultGeneratorLoan &) = delete;
  ~DefaultGeneratorLoan() {
    swapIn(saved_);
  } // NOLINT(bugprone-exception-escape): it is a valid state.

private:
  void swapIn(const at::Tensor &state) {
    at::Generator generator = at::detail::getDefaultCPUGenerator();
    const std::scoped_lock lock(generator.mutex());
    const at::Tensor before = generator.get_state();
    generator.set_state(state);
    saved_ = before; // Last, because `state` may be this.
  }

  at::Tensor saved_;
};

} // namespace cuweft::pytorch
