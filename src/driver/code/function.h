// A kernel as loaded in one context.
#pragma once

#include "cpu/program/program.h"
#include "driver/core/context.h"

#include <array>

namespace cuweft::driver {

class FunctionAttributes {
public:
  explicit FunctionAttributes(const cpu::Kernel &kernel);

  int get(CUfunction_attribute attribute) const;
  // Fails unless programs may change it, and to this value.
  void set(CUfunction_attribute attribute, int value);
  std::optional<abi::Dim3> requiredCluster() const;

private:
  std::array<int, CU_FUNC_ATTRIBUTE_MAX> values_ = {};
  bool clusterIsCompiledIn_;
};

class Function final : public Handled<Function, CUfunction> {
public:
  Function(Context &context, CUmodule module, std::shared_ptr<const cpu::Program> program,
           const cpu::Kernel &kernel)
      : attributes(kernel), context_(context.share()), module_(module),
        program_(std::move(program)), kernel_(kernel) {}

  // Also takes a CUkernel, which it loads in the context, or else in the current one.
  static Function &resolve(CUfunction handle, Context *context = nullptr);

  Context &context() const { return *context_; }
  CUmodule module() const { return module_; }
  const cpu::Kernel &kernel() const { return kernel_; }
  // Gives a hint, once, if a GPU would be short of them. The bound is no more than an estimate.
  void checkRegistersFor(uint64_t blockThreads);

  FunctionAttributes attributes;
  // What cuParamSetv and its kin have said of the next launch.
  struct Staged {
    abi::Dim3 block{1, 1, 1};
    unsigned sharedBytes = 0;
    size_t argumentBytes = 0;
    std::vector<std::byte> arguments;
  } staged;

private:
  std::shared_ptr<Context> context_;
  CUmodule module_;
  std::shared_ptr<const cpu::Program> program_;
  const cpu::Kernel &kernel_;
  bool hasHinted_ = false;
};

// What cuFuncGetParamInfo and cuKernelGetParamInfo do.
void describeParameter(std::span<const cpu::Kernel::Parameter> parameters, size_t index,
                       size_t *offset, size_t *bytes);

} // namespace cuweft::driver
