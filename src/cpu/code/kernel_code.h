// Finds the native code for a launch: in memory, in the cache, or by having it compiled.
#pragma once

#include "abi/kernel.h"
#include "abi/observation.h"
#include "cpu/launch.h"
#include "cpu/memory/view.h"

#include <atomic>

namespace cuweft::cpu {

// One variant of a kernel, loaded.
class CompiledKernel {
public:
  // Null if the file cannot be loaded. Takes over `descriptor`, if the path depends on one.
  static std::unique_ptr<CompiledKernel> load(const std::string &path, int descriptor = -1);
  CompiledKernel(const CompiledKernel &) = delete;
  ~CompiledKernel();

  const abi::KernelInfo &info() const { return *info_; }
  std::span<const abi::Site> sites() const { return sites_; }

  // As its last launch measured.
  std::atomic<double> nanosecondsPerCluster = 1e9;

private:
  CompiledKernel() = default;

  void *library_ = nullptr;
  int descriptor_ = -1;
  const abi::KernelInfo *info_ = nullptr;
  std::span<const abi::Site> sites_;
};

// It lives as long as the kernel. Null, after a message, if the kernel cannot be compiled.
CompiledKernel *codeFor(const Launch &launch, const View &view, abi::EventSet observed,
                        bool forDebugger);

} // namespace cuweft::cpu
