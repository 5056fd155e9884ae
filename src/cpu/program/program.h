// A PTX module loaded on a device: its variables have memory, and its kernels can be launched.
#pragma once

#include "abi/device.h"
#include "ptx/reach.h"

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cuweft::cpu {

class KernelCode;
class Memory;
class Program;

struct Kernel {
  struct Parameter {
    uint32_t offset, bytes;
  };

  const Program *program = nullptr;
  std::string name;
  std::vector<Parameter> parameters;
  uint32_t parameterBytes = 0;
  uint32_t staticSharedBytes = 0;
  uint32_t dynamicSharedOffset = abi::kSharedStart;
  uint32_t localBytes = 0;
  uint32_t registers = 0;      // An estimate.
  uint32_t leastRegisters = 0; // What a GPU is sure to need.
  bool asksIfCooperative = false;
  bool seesSharedWindow = false; // It can look at the generic address of its shared memory.
  uint32_t maxThreads = abi::kMaxBlockThreads;
  std::optional<abi::Dim3> requiredBlock, requiredCluster;

  ptx::Reach reach;
  std::vector<uint64_t> symbolAddresses; // What its SymbolAddress primitives index.

  // Its code, which the first launch makes.
  mutable std::shared_ptr<KernelCode> code;
};

struct Variable {
  enum class Kind { Data, Texture, Surface }; // The last two hold a handle.

  std::string name;
  uint64_t address = 0, bytes = 0;
  std::shared_ptr<Memory> memory;
  Kind kind = Kind::Data;
};

class Program {
public:
  // Throws ptx::Error for bad PTX, and std::bad_alloc if the variables do not fit.
  // `managed` are variables of an earlier load of this PTX, which keep their memory and values.
  Program(std::string ptx, int device, std::span<const Variable> managed = {});
  Program(const Program &) = delete;

  const std::string &ptx() const { return ptx_; }
  std::span<const Kernel> kernels() const { return kernels_; }
  std::span<const Variable> variables() const { return variables_; }
  unsigned target() const { return target_; } // 90 for sm_90
  uint64_t constantBytes() const { return constantBytes_; }
  const Kernel *findKernel(std::string_view name) const;
  const Variable *findVariable(std::string_view name) const;

  // By index in the module's variables.
  std::span<const uint64_t> symbolAddresses() const { return symbolAddresses_; }

private:
  std::string ptx_;
  unsigned target_ = 0;
  uint64_t constantBytes_ = 0;
  std::vector<Kernel> kernels_;
  std::vector<Variable> variables_;
  std::vector<uint64_t> symbolAddresses_;
};

} // namespace cuweft::cpu
