// The device code that a program carries, which the driver gets at its first use.
#pragma once

#include "abi/module_image.h"

#include <cuda.h>

#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

namespace cuweft::runtime {

using Image = abi::ModuleImage;

// Nothing if the image is damaged, is not cuweft's, or is from a later cuweft.
std::optional<Image> readImage(const void *image);

// One source's code or, with -rdc=true, that of all the sources of a program or shared library.
class Module {
public:
  Module() = default;
  Module(const Module &) = delete;
  ~Module();

  // Only before the first use.
  void add(const std::optional<Image> &image) { images_.push_back(image); }

  // Needs a context.
  CUlibrary library();

private:
  void load();
  void link(CUlinkState linker);
  void loadLibrary(const void *code);

  std::vector<std::optional<Image>> images_;
  std::mutex mutex_;
  CUlibrary library_ = nullptr;

  // The driver may compile, and so write to these, long after it was given the code.
  std::vector<char> log_;
  CUjit_option logOptions_[2] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *logValues_[2] = {};
  bool explained_ = false;
};

} // namespace cuweft::runtime
