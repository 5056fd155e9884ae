// The one analysis of a kernel's PTX, from which the checker and the profiler take their facts.
#pragma once

#include "abi/observation.h"
#include "analysis/control_flow.h"
#include "analysis/data_flow.h"
#include "cpu/program/program.h"
#include "debug/dwarf/frame_variables.h"

#include <mutex>

namespace cuweft::analysis {

struct ParsedModule {
  explicit ParsedModule(std::string text);

  const std::string text;
  const ptx::Module module;
  const debug::FrameVariables frameVariables;
};

struct FunctionFacts {
  Origins origins;
  std::vector<Use> uses;      // By register.
  std::vector<Polling> polls; // By instruction.

  // The greatest among its results.
  Use useOf(const ptx::Instruction &instruction) const;
};

struct SourcePlace {
  std::string file;
  uint32_t line = 0, column = 0; // 0 if unknown.
  bool isInCub = false;          // The line calls CUB, and the code is CUB's.
};

struct Kernel {
  Kernel(const ParsedModule &parsed, const std::string &name);
  Kernel(const Kernel &) = delete;

  SourcePlace locate(const ptx::Function &function, uint32_t position) const;

  const ptx::Module &module;
  const debug::FrameVariables &frameVariables;
  const ptx::Function &entry;
  const ptx::KernelLayout layout;
  std::map<const ptx::Function *, FunctionFacts> functions;
};

// Keeps what a tool has made of each kernel's analysis and sites. Any thread may call.
template <class Facts> class Cache {
public:
  // They last as long as the cache does, because reports name kernels that have been unloaded.
  const Facts &of(const cpu::Kernel &kernel, std::span<const abi::Site> sites) {
    const std::scoped_lock lock(mutex_);
    std::unique_ptr<Facts> &facts = known_[kernel.code][sites.data()];
    if (facts) return *facts;
    if (!last_ || last_->text != kernel.program->ptx()) last_.emplace(kernel.program->ptx());
    facts = std::make_unique<Facts>(Kernel(*last_, kernel.name), sites);
    return *facts;
  }

private:
  using BySites = std::map<const abi::Site *, std::unique_ptr<Facts>>;

  std::mutex mutex_;
  std::map<std::weak_ptr<cpu::KernelCode>, BySites, std::owner_less<>> known_;
  std::optional<ParsedModule> last_;
};

} // namespace cuweft::analysis
