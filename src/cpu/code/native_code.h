// A shared object that the JIT has made, loaded.
#pragma once

#include "abi/kernel.h"
#include "abi/observation.h"

#include <memory>
#include <span>
#include <string>

namespace cuweft::cpu {

class NativeCode {
public:
  // Null if the file cannot be loaded. Takes over `descriptor`, if the path depends on one.
  static std::unique_ptr<NativeCode> load(const std::string &path, int descriptor = -1);
  // Throws JitError.
  static std::unique_ptr<NativeCode> loadFromMemory(std::string_view object);
  NativeCode(const NativeCode &) = delete;
  ~NativeCode();

  const abi::KernelInfo *info = nullptr; // Null for a continuation.
  void *const *functions = nullptr;      // See abi/bytecode.h. Null for the thread executor.
  std::span<const abi::Site> sites;

private:
  NativeCode() = default;

  void *library_ = nullptr;
  int descriptor_ = -1;
};

} // namespace cuweft::cpu
