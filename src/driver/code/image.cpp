#include "driver/code/image.h"

#include "driver/code/image_format.h"
#include "driver/core/device.h"
#include "driver/core/lock.h"
#include "ptx/error.h"
#include "support/environment.h"

#include <cstring>
#include <fstream>
#include <sstream>
#include <utility>

namespace cuweft::driver {
namespace {

std::string accepted(const ImageContents &contents, const JitOptions &options) {
  if (contents.result != CUDA_SUCCESS) options.reject(contents.result, contents.cause);
  return std::string(contents.ptx);
}

} // namespace

JitOptions::JitOptions(unsigned count, const CUjit_option *options, void **values) {
  require(!count || (options && values));
  char *infoLog = nullptr;
  size_t infoLogCapacity = 0;
  for (unsigned index = 0; index < count; ++index) {
    void *&value = values[index];
    const auto takeCapacity = [&] {
      return unsigned(reinterpret_cast<uintptr_t>(std::exchange(value, nullptr)));
    };
    switch (options[index]) {
    case CU_JIT_INFO_LOG_BUFFER: infoLog = static_cast<char *>(value); break;
    case CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES: infoLogCapacity = takeCapacity(); break;
    case CU_JIT_ERROR_LOG_BUFFER: errorLog_ = static_cast<char *>(value); break;
    case CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES:
      errorLogCapacity_ = takeCapacity();
      errorLogLength_ = &value;
      break;
    case CU_JIT_MAX_REGISTERS:
    case CU_JIT_THREADS_PER_BLOCK: theDriver().programLimitsRegisters |= value != nullptr; break;
    case CU_JIT_WALL_TIME: wallTime_ = &value; break;
    case CU_JIT_GLOBAL_SYMBOL_COUNT:
      if (value) refuse("binding device symbols to host addresses");
      break;
    default: require(unsigned(options[index]) < CU_JIT_NUM_OPTIONS);
    }
  }
  copyText(infoLog, infoLogCapacity, "");
  copyText(errorLog_, errorLogCapacity_, "");
}

void JitOptions::compile(const std::function<void()> &step) {
  const auto start = std::chrono::steady_clock::now();
  try {
    const Unlocked unlocked;
    step();
  } catch (const ptx::Error &error) {
    reject(error.kind() == ptx::Error::Kind::NewerVersion ? CUDA_ERROR_UNSUPPORTED_PTX_VERSION
                                                          : CUDA_ERROR_INVALID_PTX,
           error.what());
  }
  elapsed_ += std::chrono::steady_clock::now() - start;
  const float milliseconds = elapsed_.count();
  if (wallTime_) std::memcpy(static_cast<void *>(wallTime_), &milliseconds, sizeof milliseconds);
}

void JitOptions::reject(CUresult result, std::string_view cause) const {
  if (errorLog_ && errorLogCapacity_)
    *errorLogLength_ = reinterpret_cast<void *>(copyText(errorLog_, errorLogCapacity_, cause));
  else
    printHint("cannot load device code: " + std::string(cause));
  fail(result);
}

std::string ptxOf(const void *image, const JitOptions &options) {
  require(image);
  return accepted(contentsAt(static_cast<const char *>(image)), options);
}

std::string ptxOf(std::string_view image, const JitOptions &options) {
  return accepted(contentsOf(image), options);
}

std::string readImageFile(const char *path) {
  require(path);
  const std::ifstream file(path, std::ios::binary);
  require(file.is_open(), CUDA_ERROR_FILE_NOT_FOUND);
  std::ostringstream contents;
  contents << file.rdbuf();
  return std::move(contents).str();
}

std::shared_ptr<cpu::Program> loadProgram(std::string ptx, int device, JitOptions &options,
                                          std::span<const cpu::Variable> managed) {
  std::shared_ptr<cpu::Program> program;
  options.compile(
      [&] { program = std::make_shared<cpu::Program>(std::move(ptx), device, managed); });
  return program;
}

} // namespace cuweft::driver
