#include "runtime/module.h"

#include "runtime/driver.h"
#include "support/environment.h"

#include <cstring>
#include <memory>
#include <utility>

namespace cuweft::runtime {
namespace {

constexpr size_t kLogBytes = 4096;

// Modules are registered before CUDA starts, so at exit a handler from after that runs before they
// are unregistered. Unloading them then would only wait for kernels whose results nobody wants.
std::atomic<bool> exiting = false;

void watchForExit() {
  [[maybe_unused]] static const int registered = std::atexit([] { exiting = true; });
}

struct DestroyLinker {
  void operator()(CUlinkState linker) const { driver::cuLinkDestroy.attempt(linker); }
};

} // namespace

std::optional<Image> readImage(const void *image) {
  const Image read = image ? abi::readModuleImage(static_cast<const char *>(image)) : Image{};
  return read.state == Image::State::Sound ? std::optional(read) : std::nullopt;
}

Module::~Module() {
  if (library_ && !exiting) driver::cuLibraryUnload.attempt(library_);
}

CUlibrary Module::library() {
  const std::lock_guard lock(mutex_);
  if (library_) return library_;
  try {
    load();
  } catch (const Failure &) {
    if (log_.front() && !std::exchange(explained_, true))
      printMessage("cannot load the program's device code: " + std::string(log_.data()));
    throw;
  }
  watchForExit();
  return library_;
}

void Module::load() {
  log_.assign(kLogBytes + 1, '\0');
  for (const std::optional<Image> &image : images_) {
    if (image) continue;
    std::strncpy(log_.data(),
                 "it is damaged, or was built by nvcc or by a later cuweft; build it again",
                 kLogBytes);
    fail(cudaErrorInvalidKernelImage);
  }
  logValues_[0] = log_.data();
  logValues_[1] = reinterpret_cast<void *>(kLogBytes);
  if (images_.size() == 1) return loadLibrary(images_.front()->ptx.data());

  CUlinkState linker = nullptr;
  driver::cuLinkCreate(std::size(logOptions_), logOptions_, logValues_, &linker);
  const std::unique_ptr<CUlinkState_st, DestroyLinker> owner(linker);
  link(linker);
}

void Module::link(CUlinkState linker) {
  for (const std::optional<Image> &image : images_)
    driver::cuLinkAddData(linker, CU_JIT_INPUT_PTX, image->ptx.data(), image->ptx.size() + 1,
                          "device code", 0, nullptr, nullptr);
  void *linked = nullptr;
  size_t bytes = 0;
  driver::cuLinkComplete(linker, &linked, &bytes);
  logValues_[1] = reinterpret_cast<void *>(kLogBytes);
  loadLibrary(linked);
}

void Module::loadLibrary(const void *code) {
  CUlibrary loaded = nullptr;
  driver::cuLibraryLoadData(&loaded, code, logOptions_, logValues_, std::size(logOptions_), nullptr,
                            nullptr, 0);
  library_ = loaded;
}

} // namespace cuweft::runtime
