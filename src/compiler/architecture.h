// Programs hold one PTX text, so of all the architectures that a build names, one is compiled.
#pragma once

#include <optional>
#include <span>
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

// Those that are compiled just as they are named, oldest first.
std::span<const int> namedArchitectures();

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
