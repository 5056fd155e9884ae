// Runs generated kernels through a driver library, ours or NVIDIA's. Failures are exceptions.
#pragma once

#include <string>

namespace cuweft::differential {

// The executor for which NVIDIA's driver does not optimise, which tells its faults from ours.
inline constexpr char kUnoptimisedGpu[] = "gpu-O0";

class Device {
public:
  explicit Device(const char *driver);

  // Returns the kernel's output buffer.
  std::string run(const std::string &ptx);

private:
  template <class Function, class... Arguments>
  void call(const char *name, Arguments... arguments) const;
  unsigned long long upload(const std::string &bytes) const;

  void *library;
  unsigned long long input;
};

} // namespace cuweft::differential
