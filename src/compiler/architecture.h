// Programs hold one PTX text, so of all the architectures that a build names, one is compiled.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cuweft::compiler {

struct Architecture {
  int number = 90;       // 86 for sm_86.
  bool specific = false; // sm_90a, whose extra instructions later GPUs lack.

  std::string name() const;
  friend bool operator==(const Architecture &, const Architecture &) = default;
};

// The architectures that we compile for, oldest first.
inline constexpr int kArchitectures[] = {50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90};

// The one that stands for sm_NN, compute_NN, lto_NN, all, all-major or native.
Architecture parseArchitecture(std::string_view name);

// The newest of those, which has every feature that the program may be counting on.
Architecture chooseArchitecture(const std::vector<Architecture> &requested);

struct Gpu {
  std::string name;
  int architecture;
};

// The first GPU of NVIDIA's driver, if there is such a driver.
std::optional<Gpu> findGpu();

} // namespace cuweft::compiler
