#include "libs/common/library.h"

#include "loader/driver_choice.h"
#include "support/environment.h"
#include "support/toolkit_layout.h"

#include <dlfcn.h>

namespace cuweft::libs {
namespace {

struct Failure {
  int status;
};

thread_local const char *runningCall = "";

// A library may be called before any device code has said where its cuweft is.
void *openDriver() {
  Dl_info self = {};
  dladdr(&kLibrary, &self);
  const std::string_view file = self.dli_fname;
  const size_t folder = file.rfind(toolkit::kLibraryFolder);
  if (folder != std::string_view::npos) loader::announceDeviceCode(file.substr(0, folder), "");
  return loader::chosenDriver();
}

void *driver() {
  static void *const handle = openDriver();
  return handle;
}

std::string nvidiaFile(int version) { return kLibrary.file + ('.' + std::to_string(version)); }

void *openNvidiaLibrary() {
  // Its calls of its own symbols, and of its sister libraries', must not reach ours.
  for (const int version : {kLibrary.version, kLibrary.olderVersion})
    for (const char *folder : {"", "/usr/local/cuda/lib64/"})
      if (void *library = dlopen((folder + nvidiaFile(version)).c_str(), RTLD_NOW | RTLD_DEEPBIND))
        return library;
  printMessage("on a GPU this program needs NVIDIA's " + nvidiaFile(kLibrary.version) +
               ", which is missing: install it, or set CUWEFT_DEVICE=cpu");
  return nullptr;
}

} // namespace

void fail(int status) { throw Failure{status}; }

void refuse(std::string_view feature) {
  printMessage(std::string(runningCall) + ": the CPU device lacks " + std::string(feature));
  fail(kLibrary.notSupported);
}

std::string_view currentCall() { return runningCall; }

void getProperty(libraryPropertyType property, int *value) {
  require(unsigned(property) <= PATCH_LEVEL);
  required(value) = property == MAJOR_VERSION ? kLibrary.version : 0;
}

void *driverFunction(const char *symbol) {
  void *function = driver() ? dlsym(driver(), symbol) : nullptr;
  require(function, kLibrary.notInitialized);
  return function;
}

void requireContext() {
  static const auto contextId = CUWEFT_DRIVER(cuCtxGetId);
  if (unsigned long long id = 0; contextId(nullptr, &id) == CUDA_SUCCESS) return;
  require(CUWEFT_DRIVER(cuInit)(0) == CUDA_SUCCESS, kLibrary.notInitialized);
  CUdevice device = 0;
  CUWEFT_DRIVER(cuCtxGetDevice)(&device); // That of a context which has been reset, if any.
  CUcontext context = nullptr;
  require(CUWEFT_DRIVER(cuDevicePrimaryCtxRetain)(&context, device) == CUDA_SUCCESS &&
              CUWEFT_DRIVER(cuCtxSetCurrent)(context) == CUDA_SUCCESS,
          kLibrary.notInitialized);
}

void submit(CUstream stream, LibraryWork work) {
  static const auto submitWork =
      reinterpret_cast<abi::SubmitLibraryWork>(driverFunction(abi::kSubmitLibraryWork));
  requireContext();
  work.name = currentCall().substr(0, currentCall().find("_v2"));
  require(submitWork(stream, work) == CUDA_SUCCESS, kLibrary.executionFailed);
}

void synchronize(CUstream stream) {
  static const auto synchronizeStream = CUWEFT_DRIVER(cuStreamSynchronize);
  require(synchronizeStream(stream) == CUDA_SUCCESS, kLibrary.executionFailed);
}

bool runsOnGpu() {
  static const bool isGpu = driver() && !dlsym(driver(), abi::kSubmitLibraryWork);
  return isGpu;
}

void *nvidiaFunction(const char *symbol) {
  static void *const library = openNvidiaLibrary();
  void *function = library ? dlsym(library, symbol) : nullptr;
  if (library && !function)
    printMessage(std::string("NVIDIA's ") + kLibrary.file + " lacks " + symbol);
  return function;
}

int runOnCpu(const char *symbol, void (*run)(const void *), const void *closure) try {
  runningCall = symbol;
  run(closure);
  return 0;
} catch (const Failure &failure) {
  return failure.status;
} catch (const std::bad_alloc &) {
  return kLibrary.allocationFailed;
}

} // namespace cuweft::libs
