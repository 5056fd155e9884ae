#include "compiler/architecture.h"

#include <algorithm>
#include <charconv>
#include <dlfcn.h>

#include "command/error.h"

namespace cuweft::compiler {
namespace {

constexpr int kArchitectures[] = {50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90};

// Makefiles name older ones out of habit, and then use what only newer ones have, such as
// libcu++. A real GPU of that age is reached through "native".
constexpr int kOldestByName = 60;

Architecture newestUpTo(int number) {
  const auto *above = std::ranges::upper_bound(kArchitectures, number);
  return {above == std::begin(kArchitectures) ? *above : above[-1]};
}

template <class... Args> bool callDriver(void *driver, const char *name, Args... args) {
  const auto function = reinterpret_cast<int (*)(Args...)>(dlsym(driver, name));
  return function && function(args...) == 0;
}

} // namespace

std::string Architecture::name() const {
  return fmt::format("sm_{}{}", number, specific ? "a" : "");
}

std::span<const int> namedArchitectures() {
  return {std::ranges::find(kArchitectures, kOldestByName), std::end(kArchitectures)};
}

Architecture parseArchitecture(std::string_view name) {
  if (name == "all" || name == "all-major") return {};
  if (name == "native") {
    const auto gpu = findGpu();
    return gpu ? newestUpTo(gpu->architecture) : Architecture{};
  }
  for (const std::string_view prefix : {"sm_", "compute_", "lto_"}) {
    if (!name.starts_with(prefix)) continue;
    int number = 0;
    const auto [end, error] = std::from_chars(name.begin() + prefix.size(), name.end(), number);
    const std::string_view suffix(end, name.end());
    if (error != std::errc() || number < 10 || !(suffix.empty() || suffix == "a" || suffix == "f"))
      break;
    return {newestUpTo(std::max(number, kOldestByName)).number, number == 90 && suffix == "a"};
  }
  throw Error("'{}' is no GPU architecture: give one such as sm_90, compute_75 or native", name);
}

Architecture chooseArchitecture(const std::vector<Architecture> &requested) {
  if (requested.empty()) return {};
  return std::ranges::max(requested, {},
                          [](Architecture one) { return std::pair(one.number, one.specific); });
}

std::optional<Gpu> findGpu() {
  constexpr int kMajorAttribute = 75, kMinorAttribute = 76;
  void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
  int device = 0, major = 0, minor = 0;
  char name[256] = {};
  // A stand-in for the driver may have chosen our CPU device, whose name says so.
  if (driver && callDriver(driver, "cuInit", 0U) && callDriver(driver, "cuDeviceGet", &device, 0) &&
      callDriver(driver, "cuDeviceGetName", &name[0], int(sizeof name), device) &&
      callDriver(driver, "cuDeviceGetAttribute", &major, kMajorAttribute, device) &&
      callDriver(driver, "cuDeviceGetAttribute", &minor, kMinorAttribute, device) &&
      std::string_view(name).find("CPU") == std::string_view::npos)
    return Gpu{name, major * 10 + minor};
  return std::nullopt;
}

} // namespace cuweft::compiler
