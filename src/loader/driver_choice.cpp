#include "loader/driver_choice.h"

#include "abi/library_work.h"
#include "ptx/error.h"
#include "ptx/header.h"
#include "support/immortal.h"
#include "support/settings.h"
#include "support/toolkit_layout.h"

#include <cuda.h>

#include <algorithm>
#include <dlfcn.h>
#include <mutex>
#include <sstream>
#include <string>
#include <unistd.h>
#include <vector>

namespace cuweft::loader {
namespace {

using std::filesystem::path;

// The soname of both drivers. Only NVIDIA's is on the loader's path.
constexpr char kDriverName[] = "libcuda.so.1";

// The first with libraries, through which the runtime loads device code.
constexpr int kOldestDriver = 12000;

// The most that any of the program's device code asks for.
struct Needs {
  int driverVersion = kOldestDriver;
  int architecture = 0; // 90 for sm_90.
  bool exactArchitecture = false;
};

struct Program {
  std::mutex mutex;
  Needs needs;
  std::vector<path> roots;
};

// PTX M.m came with CUDA M+4.m, except that CUDA 12.6 brought none.
int driverVersionFor(unsigned ptxVersion) {
  const int major = int(ptxVersion / 10), minor = int(ptxVersion % 10);
  const int skipped = major == 8 && minor >= 6;
  return std::max(kOldestDriver, 1000 * (major + 4) + 10 * (minor + skipped));
}

void addNeedsOf(std::string_view code, Needs &needs) try {
  ptx::Lexer lexer(code);
  needs.driverVersion = std::max(needs.driverVersion, driverVersionFor(ptx::parseVersion(lexer)));
  const ptx::Target target = ptx::parseTarget(lexer);
  const int architecture = int(target.architecture);
  if (architecture > needs.architecture) needs = {needs.driverVersion, architecture};
  if (architecture == needs.architecture) needs.exactArchitecture |= target.name.ends_with('a');
} catch (const ptx::Error &) { // NOLINT(bugprone-empty-catch): loading the code reports it.
}

std::string versionText(int version) {
  return std::to_string(version / 1000) + '.' + std::to_string(version % 1000 / 10);
}

template <class Function, class... Arguments>
bool succeeds(void *driver, const char *name, Arguments... arguments) {
  const auto function = reinterpret_cast<Function *>(dlsym(driver, name));
  return function && function(arguments...) == CUDA_SUCCESS;
}

struct Gpu {
  int driverVersion = 0, architecture = 0;
};

// The one that a program gets unless it picks another.
std::optional<Gpu> firstGpu(void *driver) {
  const auto attribute = [&](int &value, CUdevice_attribute which) {
    return succeeds<decltype(cuDeviceGetAttribute)>(driver, "cuDeviceGetAttribute", &value, which,
                                                    0);
  };
  int version = 0, major = 0, minor = 0;
  if (driver && succeeds<decltype(cuInit)>(driver, "cuInit", 0) &&
      succeeds<decltype(cuDriverGetVersion)>(driver, "cuDriverGetVersion", &version) &&
      attribute(major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) &&
      attribute(minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR))
    return Gpu{version, 10 * major + minor};
  return std::nullopt;
}

// Why this GPU cannot load the program, and the remedy.
std::optional<std::string> obstacle(const Gpu &gpu, const Needs &needs) {
  if (needs.exactArchitecture ? gpu.architecture != needs.architecture
                              : gpu.architecture < needs.architecture)
    return "the GPU is sm_" + std::to_string(gpu.architecture) +
           " but the program was built for sm_" + std::to_string(needs.architecture) +
           (needs.exactArchitecture ? "a" : "") + "; build it with -arch=native to use the GPU";
  if (gpu.driverVersion < needs.driverVersion)
    return "NVIDIA's driver supports CUDA " + versionText(gpu.driverVersion) +
           " but the program needs " + versionText(needs.driverVersion) +
           "; update the driver to use the GPU";
  return std::nullopt;
}

std::optional<path> rootOnSearchPath() {
  std::istringstream folders(std::string(environmentValue("PATH").value_or("")));
  for (std::string name; std::getline(folders, name, ':');) {
    const path folder = name;
    std::error_code missing;
    const path program = std::filesystem::canonical(folder / "cuweft", missing);
    if (folder.is_absolute() && !missing) return program.parent_path().parent_path();
  }
  return std::nullopt;
}

// A program without device code names no root, except by where it looks for libraries.
void addRootsOfLibraries(std::vector<path> &roots) {
  void *program = dlopen(nullptr, RTLD_LAZY);
  Dl_serinfo size;
  if (!program || dlinfo(program, RTLD_DI_SERINFOSIZE, &size)) return;
  std::vector<Dl_serinfo> storage(size.dls_size / sizeof size + 1, size);
  if (dlinfo(program, RTLD_DI_SERINFO, storage.data())) return;
  const Dl_serpath *folders = storage.front().dls_serpath;
  for (unsigned at = 0; at < size.dls_cnt; ++at)
    if (const path folder = folders[at].dls_name;
        folder.is_absolute() && folder.filename() == toolkit::kLibraryFolder &&
        access((folder.parent_path() / toolkit::kCpuDriver).c_str(), F_OK) == 0)
      roots.push_back(folder.parent_path());
}

// In the first root that has one; failing that, where it was expected.
path cpuDriverPath(std::vector<path> roots) {
  if (const auto home = setting::kHome.value()) return path(*home) / toolkit::kCpuDriver;
  addRootsOfLibraries(roots);
  if (*CUWEFT_BUILD_ROOT) roots.emplace_back(CUWEFT_BUILD_ROOT);
  const auto hasDriver = [](const path &root) {
    return access((root / toolkit::kCpuDriver).c_str(), F_OK) == 0;
  };
  const auto found = std::ranges::find_if(roots, hasDriver);
  if (found != roots.end()) return *found / toolkit::kCpuDriver;
  const std::optional<path> other = rootOnSearchPath();
  roots.push_back(other.value_or("/usr/lib/cuweft"));
  return (hasDriver(roots.back()) ? roots.back() : roots.front()) / toolkit::kCpuDriver;
}

void *openDriver(const path &file, int flags = 0) { return dlopen(file.c_str(), RTLD_NOW | flags); }

void *openNvidiaDriver() { return openDriver(kDriverName); }

// Where there is no GPU, `cuweft env` lets our driver answer to that name.
bool isCpuDriver(void *driver) { return driver && dlsym(driver, abi::kSubmitLibraryWork); }

void *openCpuDriver(const path &file) {
  void *driver = openDriver(file);
  if (!driver)
    printMessage("cannot open the CPU device (" + std::string(dlerror()) +
                 "); set CUWEFT_HOME to the folder that holds cuweft's bin and lib64");
  return driver;
}

void *chooseAutomatically(const path &cpuDriver, const Needs &needs) {
  // Another copy of this code, in a library of the same process, may have chosen already.
  if (void *loaded = openDriver(cpuDriver, RTLD_NOLOAD)) return loaded;

  void *nvidia = openNvidiaDriver();
  const std::optional<Gpu> gpu = isCpuDriver(nvidia) ? std::nullopt : firstGpu(nvidia);
  const std::optional<std::string> reason = gpu ? obstacle(*gpu, needs) : std::nullopt;
  if (gpu && !reason) return nvidia;

  void *cpu = openCpuDriver(cpuDriver);
  if (reason) printHint((cpu ? "running on the CPU: " : "") + *reason);
  // With no CPU device, NVIDIA's own errors say best what is wrong.
  return cpu ? cpu : nvidia;
}

void *choose() {
  Program &program = immortal<Program>();
  std::unique_lock lock(program.mutex);
  const Needs needs = program.needs;
  const path cpuDriver = cpuDriverPath(program.roots);
  // A library's constructor announces its code while it holds the lock that dlopen takes.
  lock.unlock();

  const std::string_view device = setting::kDevice.value().value_or("auto");
  if (device == "auto") return chooseAutomatically(cpuDriver, needs);
  if (device == "cpu") return openCpuDriver(cpuDriver);
  if (device != "gpu") {
    printMessage("CUWEFT_DEVICE is '" + std::string(device) + "', but must be auto, cpu or gpu");
    return nullptr;
  }
  void *nvidia = openNvidiaDriver();
  if (isCpuDriver(nvidia)) {
    printMessage("CUWEFT_DEVICE is gpu, but the only driver on the library path is cuweft's own");
    return nullptr;
  }
  if (!nvidia)
    printMessage("CUWEFT_DEVICE is gpu, but NVIDIA's driver cannot be opened (" +
                 std::string(dlerror()) + ')');
  if (const std::optional<Gpu> gpu = firstGpu(nvidia))
    if (const auto reason = obstacle(*gpu, needs)) printHint(*reason);
  return nvidia;
}

} // namespace

void announceDeviceCode(std::string_view root, std::string_view ptx) {
  Program &program = immortal<Program>();
  const std::lock_guard lock(program.mutex);
  if (!root.empty() && !std::ranges::count(program.roots, path(root)))
    program.roots.emplace_back(root);
  if (!ptx.empty()) addNeedsOf(ptx, program.needs);
}

bool someDriverIsOpen() { return openDriver(kDriverName, RTLD_NOLOAD) != nullptr; }

const abi::Tracer *tracer() {
  static const void *const found = []() -> void * {
    const auto file = setting::kTracer.value();
    if (!file) return nullptr;
    void *library = dlopen(std::string(*file).c_str(), RTLD_NOW);
    void *symbol = library ? dlsym(library, abi::kTracerSymbol) : nullptr;
    if (!symbol) printMessage("cannot load the profiler (" + std::string(dlerror()) + ')');
    return symbol;
  }();
  return static_cast<const abi::Tracer *>(found);
}

void *findDriverSymbol(const char *symbol) {
  if (!chosenDriver()) return nullptr;
  return tracer() ? tracer()->wrap(chosenDriver(), symbol) : dlsym(chosenDriver(), symbol);
}

void *chosenDriver() {
  static void *const driver = choose();
  return driver;
}

} // namespace cuweft::loader
