// From the images that programs give us to loaded PTX, and the logs that say what was wrong.
#pragma once

#include "cpu/program/program.h"
#include "driver/core/errors.h"

#include <chrono>
#include <functional>

namespace cuweft::driver {

// The options of a load or a link. Those that tune NVIDIA's compiler are accepted and ignored.
class JitOptions {
public:
  JitOptions() = default;
  // Keeps the arrays, as results go back through them.
  JitOptions(unsigned count, const CUjit_option *options, void **values);

  // Runs a step that works on PTX, without the driver's lock. If the PTX is bad, the cause goes in
  // the error log, or on stderr if there is none, and the call fails.
  void compile(const std::function<void()> &step);

  [[noreturn]] void reject(CUresult result, std::string_view cause) const;

private:
  char *errorLog_ = nullptr;
  size_t errorLogCapacity_ = 0;
  void **errorLogLength_ = nullptr, **wallTime_ = nullptr;
  std::chrono::duration<float, std::milli> elapsed_ = {};
};

// An image is PTX, or what our compiler embeds in programs. The first form trusts it to end.
std::string ptxOf(const void *image, const JitOptions &options);
std::string ptxOf(std::string_view image, const JitOptions &options);

std::string readImageFile(const char *path);

// Lets go of the driver's lock meanwhile.
std::shared_ptr<cpu::Program> loadProgram(std::string ptx, int device, JitOptions &options,
                                          std::span<const cpu::Variable> managed = {});

} // namespace cuweft::driver
