#include "driver/code/image.h"

#include "abi/module_image.h"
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

using abi::ModuleImageHeader;

constexpr std::string_view kOurMagic(ModuleImageHeader::kMagic, sizeof ModuleImageHeader::kMagic);
// An ELF file, a fat binary, and the wrapper in which host code keeps one.
constexpr std::string_view kMachineCodeMagics[] = {"\177ELF", "\x50\xed\x55\xba",
                                                   "\xb1\x43\x62\x46"};

ModuleImageHeader headerOf(const void *image, const JitOptions &options) {
  ModuleImageHeader header = {};
  std::memcpy(&header, image, sizeof header);
  if (header.version != ModuleImageHeader::kVersion)
    options.reject(CUDA_ERROR_INVALID_IMAGE, "the device code was built by a newer cuweft");
  return header;
}

// Whether its first token is a directive.
bool looksLikePtx(std::string_view text) {
  for (;;) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n\f\v"), text.size()));
    const std::string_view end = text.starts_with("//") ? "\n" : text.starts_with("/*") ? "*/" : "";
    if (end.empty()) return text.starts_with('.');
    const size_t place = text.find(end, 2);
    if (place == std::string_view::npos) return false;
    text.remove_prefix(place + end.size());
  }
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
  const char *text = static_cast<const char *>(image);
  if (std::strncmp(text, kOurMagic.data(), kOurMagic.size()) != 0)
    return ptxOf(std::string_view(text), options);
  const ModuleImageHeader header = headerOf(image, options);
  return ptxOf(std::string_view(text, sizeof header + header.rootBytes + header.ptxBytes), options);
}

std::string ptxOf(std::string_view image, const JitOptions &options) {
  for (const std::string_view magic : kMachineCodeMagics)
    if (image.starts_with(magic))
      options.reject(CUDA_ERROR_NO_BINARY_FOR_GPU,
                     "the CPU device runs PTX, not cubins or fat binaries: build with cuweft's "
                     "nvcc, or pass the output of nvcc -ptx");
  if (image.starts_with(kOurMagic) && image.size() >= sizeof(ModuleImageHeader)) {
    const ModuleImageHeader header = headerOf(image.data(), options);
    image.remove_prefix(sizeof header);
    image.remove_prefix(std::min<size_t>(header.rootBytes, image.size()));
  }
  image = image.substr(0, image.find('\0'));
  if (!looksLikePtx(image)) options.reject(CUDA_ERROR_INVALID_IMAGE, "the image is not PTX");
  return std::string(image);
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
