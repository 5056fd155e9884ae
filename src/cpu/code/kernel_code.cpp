#include "cpu/code/kernel_code.h"

#include "cpu/base/device_clock.h"
#include "cpu/code/code_settings.h"
#include "support/demangle.h"
#include "support/environment.h"

#include <fmt/format.h>

namespace cuweft::cpu {

class KernelCode {
public:
  std::mutex mutex;
  std::vector<std::pair<abi::Variant, std::shared_ptr<VariantCode>>> variants;
};

namespace {

using abi::ExecutorChoice;

// Block shapes beyond this many share code that takes the shape at run time.
constexpr size_t kMaxSpecialisedVariants = 12;

std::shared_ptr<VariantCode> obtain(const Kernel &kernel, abi::Variant variant) {
  const WaitForCode wait;
  try {
    if (!codeSettings().error.empty()) throw JitError(codeSettings().error);
    return std::make_shared<VariantCode>(kernel, variant);
  } catch (const JitError &error) {
    printMessage(fmt::format("{}; cannot compile {}", error.what(), shortKernelName(kernel.name)));
    if (!dynamic_cast<const JitCrash *>(&error) || variant.executor != ExecutorChoice::Any)
      return nullptr;
  }
  printMessage("trying the thread executor, which is much slower");
  variant.executor = ExecutorChoice::Thread;
  return obtain(kernel, variant);
}

KernelCode &codeOf(const Kernel &kernel) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  if (!kernel.code) kernel.code = std::make_shared<KernelCode>();
  return *kernel.code;
}

VariantCode *findOrObtain(const Kernel &kernel, abi::Variant variant) {
  KernelCode &code = codeOf(kernel);
  const std::scoped_lock lock(code.mutex);
  const auto find = [&]() -> VariantCode * {
    for (const auto &[known, compiled] : code.variants)
      if (known == variant) return compiled.get();
    return nullptr;
  };
  if (VariantCode *compiled = find()) return compiled;
  if (variant.executor == ExecutorChoice::Thread ||
      code.variants.size() >= kMaxSpecialisedVariants) {
    variant.block = abi::Variant::kAnyBlock;
    if (VariantCode *compiled = find()) return compiled;
  }
  auto compiled = obtain(kernel, variant);
  return compiled ? code.variants.emplace_back(variant, std::move(compiled)).second.get() : nullptr;
}

} // namespace

VariantCode *codeFor(const Launch &launch, const View &view, abi::EventSet observed,
                     bool forDebugger) {
  abi::Variant variant{launch.block,
                       codeSettings().executor,
                       launch.cluster.has_value(),
                       view.hostPages.entries != nullptr,
                       launch.stackBytes,
                       observed};
  // That code finds everything at run time, so one serves all launches.
  if (forDebugger)
    variant = {.executor = ExecutorChoice::Debug, .hasClusters = launch.cluster.has_value()};
  VariantCode *code = findOrObtain(*launch.kernel, variant);
  return code && code->prepareForLaunch() ? code : nullptr;
}

} // namespace cuweft::cpu
