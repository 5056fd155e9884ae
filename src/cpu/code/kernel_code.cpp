#include "cpu/code/kernel_code.h"

#include "cpu/code/code_cache.h"
#include "cpu/code/jit_client.h"
#include "support/demangle.h"
#include "support/descriptor.h"
#include "support/settings.h"

#include <fmt/format.h>

#include <chrono>
#include <cstring>
#include <dlfcn.h>
#include <mutex>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>
#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace cuweft::cpu {

class KernelCode {
public:
  std::mutex mutex;
  std::vector<std::pair<abi::Variant, std::unique_ptr<CompiledKernel>>> variants;
};

namespace {

using abi::ExecutorChoice;

// Block shapes beyond this many share code that takes the shape at run time.
constexpr size_t kMaxSpecialisedVariants = 12;

// What the JIT should generate code for. We ask here rather than leave it to the JIT, because an
// emulator such as valgrind may show this process fewer features than the machine has.
std::string_view defaultCpu() {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx512vl")) return "native";
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return "x86-64-v3";
  return __builtin_cpu_supports("sse4.2") ? "x86-64-v2" : "x86-64";
#else
  return "native";
#endif
}

// Machines that share a home folder must not share native code.
std::string machineIdentity() {
  std::string identity = fmt::format("{:x} {:x}", getauxval(AT_HWCAP), getauxval(AT_HWCAP2));
#if defined(__x86_64__)
  unsigned model = 0, unused = 0, features[4] = {};
  __cpuid(1, model, unused, features[0], unused);
  __cpuid_count(7, 0, unused, features[1], features[2], features[3]);
  identity += fmt::format(" {:x} {:x}", model, fmt::join(features, " "));
#endif
  return identity;
}

std::optional<ExecutorChoice> executorNamed(std::string_view name) {
  if (name == "auto") return ExecutorChoice::Any;
  if (name == "warp") return ExecutorChoice::Warp;
  if (name == "thread") return ExecutorChoice::Thread;
  return std::nullopt;
}

struct Settings {
  std::string executorName{setting::kExecutor.value().value_or("auto")};
  std::optional<ExecutorChoice> executor = executorNamed(executorName);
  std::string cpu{setting::kCpu.value().value_or(defaultCpu())};
  std::string disabled{setting::kDisable.value().value_or("")};
  std::string machine = machineIdentity();
  bool logs = setting::kLog.lists("jit");
  // Only a kernel that is compiled can be dumped.
  std::optional<CodeCache> cache =
      setting::kDump.value() ? std::nullopt : CodeCache::fromEnvironment();
};

// Never destroyed: a program may launch kernels while it exits.
const Settings &settings() {
  static const auto *settings = new Settings;
  return *settings;
}

// The loader knows a library by its path, and descriptors' numbers are used again. So each path
// spells a serial number in binary, in steps that lead nowhere.
std::string uniquePathOf(int file, uint64_t serial) {
  std::string path = fmt::format("/proc/{}/fd", getpid());
  for (; serial; serial /= 2) path += serial % 2 ? "/." : "//.";
  return fmt::format("{}/{}", path, file);
}

std::unique_ptr<CompiledKernel> loadFromMemory(std::string_view object) {
  static std::atomic<uint64_t> loaded = 0;
  const int file = movedPastStandardStreams(memfd_create("cuweft-kernel", MFD_CLOEXEC));
  if (file < 0 || write(file, object.data(), object.size()) != ssize_t(object.size())) {
    const int error = errno;
    close(file);
    throw JitError(fmt::format("there is no room for its code: {}", std::strerror(error)));
  }
  // Once it is loaded only debuggers need the file, so it must not use up the program's
  // descriptors.
  const bool staysOpen = file < sysconf(_SC_OPEN_MAX) / 4;
  auto compiled = CompiledKernel::load(uniquePathOf(file, loaded++), staysOpen ? file : -1);
  if (!staysOpen) close(file);
  if (compiled) return compiled;
  const char *cause = dlerror();
  throw JitError(fmt::format("its code cannot be loaded: {}", cause ? cause : "it has no kernel"));
}

std::unique_ptr<CompiledKernel> loadOrCompile(const Kernel &kernel, abi::Variant variant) {
  const auto started = std::chrono::steady_clock::now();
  const std::string &ptx = kernel.program->ptx();
  const std::string ptxDigest = digestOf(ptx);
  const JitRequest request{variant, settings().cpu, settings().disabled, kernel.name,
                           ptx,     ptxDigest};
  const std::string key =
      digestOf(fmt::format("{}\n{}\n{}\n{}", fmt::join(request.settings(), "\n"), ptxDigest,
                           jitIdentity(), settings().machine));
  const std::optional<CodeCache> &cache = settings().cache;

  std::unique_ptr<CompiledKernel> compiled;
  if (const auto path = cache ? cache->find(key) : std::nullopt)
    compiled = CompiledKernel::load(*path);
  const bool wasCached = compiled != nullptr;
  if (!compiled) {
    const std::string object = compileKernel(request);
    if (const auto path = cache ? cache->store(key, object) : std::nullopt)
      compiled = CompiledKernel::load(*path);
    if (!compiled) compiled = loadFromMemory(object);
  }

  if (settings().logs) {
    const std::chrono::duration<double, std::milli> time =
        std::chrono::steady_clock::now() - started;
    const auto [x, y, z] = variant.block;
    printMessage(fmt::format("jit: {} for {}: {}; {} in {:.1f} ms", kernel.name,
                             x ? fmt::format("blocks of {}x{}x{}", x, y, z) : "any block",
                             compiled->info().note, wasCached ? "loaded" : "compiled",
                             time.count()));
  }
  return compiled;
}

std::unique_ptr<CompiledKernel> obtain(const Kernel &kernel, abi::Variant variant) {
  try {
    if (!settings().executor)
      throw JitError("CUWEFT_EXECUTOR must be auto, warp or thread, not " +
                     settings().executorName);
    return loadOrCompile(kernel, variant);
  } catch (const JitError &error) {
    printMessage(fmt::format("cannot compile {}: {}", kernelName(kernel.name), error.what()));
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

} // namespace

std::unique_ptr<CompiledKernel> CompiledKernel::load(const std::string &path, int descriptor) {
  std::unique_ptr<CompiledKernel> compiled(new CompiledKernel);
  compiled->descriptor_ = descriptor;
  compiled->library_ = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!compiled->library_) return nullptr;
  compiled->info_ =
      static_cast<const abi::KernelInfo *>(dlsym(compiled->library_, abi::kKernelInfoSymbol));
  if (const void *count = dlsym(compiled->library_, abi::kSiteCountSymbol))
    compiled->sites_ = {
        static_cast<const abi::Site *>(dlsym(compiled->library_, abi::kSitesSymbol)),
        *static_cast<const uint32_t *>(count)};
  return compiled->info_ ? std::move(compiled) : nullptr;
}

CompiledKernel::~CompiledKernel() {
  if (library_) dlclose(library_);
  if (descriptor_ >= 0) close(descriptor_);
}

CompiledKernel *codeFor(const Launch &launch, const View &view, abi::EventSet observed,
                        bool forDebugger) {
  KernelCode &code = codeOf(*launch.kernel);
  const std::scoped_lock lock(code.mutex);
  const auto find = [&](const abi::Variant &wanted) -> CompiledKernel * {
    for (const auto &[variant, compiled] : code.variants)
      if (variant == wanted) return compiled.get();
    return nullptr;
  };

  abi::Variant variant{launch.block,
                       settings().executor.value_or(ExecutorChoice::Any),
                       launch.cluster.has_value(),
                       view.reachesHost,
                       launch.stackBytes,
                       observed};
  // That code finds everything at run time, so one serves all launches.
  if (forDebugger)
    variant = {.executor = ExecutorChoice::Debug, .hasClusters = launch.cluster.has_value()};
  if (CompiledKernel *compiled = find(variant)) return compiled;
  if (variant.executor == ExecutorChoice::Thread ||
      code.variants.size() >= kMaxSpecialisedVariants) {
    variant.block = abi::Variant::kAnyBlock;
    if (CompiledKernel *compiled = find(variant)) return compiled;
  }
  auto compiled = obtain(*launch.kernel, variant);
  return compiled ? code.variants.emplace_back(variant, std::move(compiled)).second.get() : nullptr;
}

} // namespace cuweft::cpu
