#include "cpu/code/code_settings.h"

#include "platform/machine.h"
#include "support/settings.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace cuweft::cpu {
namespace {

// What the JIT should generate code for. We ask here rather than leave it to the JIT, because an
// emulator such as valgrind may show this process fewer features than the machine has.
std::string_view defaultCpu() {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx512vl")) return "native";
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return "x86-64-v3";
  return __builtin_cpu_supports("sse4.2") ? "x86-64-v2" : "x86-64";
#else
  return "native";
#endif
}

std::string machineIdentity() {
  std::string identity = processorCapabilities();
#if defined(__x86_64__)
  unsigned model = 0, unused = 0, features[4] = {};
  __cpuid(1, model, unused, features[0], unused);
  __cpuid_count(7, 0, unused, features[1], features[2], features[3]);
  identity += fmt::format(" {:x} {:x}", model, fmt::join(features, " "));
#endif
  return identity;
}

// The names are in the order of the enum.
template <class Choice>
void choose(Choice &choice, setting::Setting variable,
            std::initializer_list<std::string_view> names, std::string &error) {
  const auto name = variable.value();
  if (!name) return;
  if (const auto *found = std::ranges::find(names, *name); found != names.end())
    choice = Choice(found - names.begin());
  else
    error =
        fmt::format("{} must be one of {}, not {}", variable.name, fmt::join(names, ", "), *name);
}

CodeSettings readCodeSettings() {
  CodeSettings settings;
  // Only a kernel that is compiled can be dumped, and most stages only once it is optimised.
  if (setting::kDump.value())
    settings.tiers = Tiers::Optimised;
  else
    settings.cache = CodeCache::fromEnvironment();
  choose(settings.executor, setting::kExecutor, {"auto", "warp", "thread"}, settings.error);
  choose(settings.tiers, setting::kTier, {"auto", "first", "optimised", "both"}, settings.error);
  if (const auto text = setting::kCompileBudget.value()) {
    constexpr double kLongest = 1e6;
    double seconds = 0;
    if (std::from_chars(text->begin(), text->end(), seconds).ptr == text->end() && seconds > 0)
      settings.budget = std::chrono::ceil<std::chrono::milliseconds>(
          std::chrono::duration<double>(std::min(seconds, kLongest)));
    else
      settings.error = fmt::format("{} must be a positive number of seconds, not {}",
                                   setting::kCompileBudget.name, *text);
  }
  settings.cpu = setting::kCpu.value().value_or(defaultCpu());
  settings.disabledOptimisations = setting::kDisable.value().value_or("");
  settings.machine = machineIdentity();
  settings.logs = setting::kLog.lists("jit");
  return settings;
}

} // namespace

// Never destroyed: a program may launch kernels while it exits.
const CodeSettings &codeSettings() {
  static const auto *settings = new CodeSettings(readCodeSettings());
  return *settings;
}

} // namespace cuweft::cpu
