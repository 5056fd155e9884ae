#include "support/environment.h"
#include "support/settings.h"

#include <cstdio>
#include <cstdlib>
#include <string>

namespace cuweft {

std::optional<std::string_view> environmentValue(const char *name) {
  const char *value = std::getenv(name);
  if (!value || !*value) return std::nullopt;
  return value;
}

bool environmentLists(const char *name, std::string_view word) {
  const auto list = environmentValue(name);
  if (!list) return false;
  return (',' + std::string(*list) + ',').find(',' + std::string(word) + ',') != std::string::npos;
}

void printMessage(std::string_view message) {
  std::fprintf(stderr, "cuweft: %.*s\n", int(message.size()), message.data());
}

void printHint(std::string_view message) {
  if (setting::kHints.value() != "0") printMessage("hint: " + std::string(message));
}

std::optional<std::filesystem::path> cacheRoot() {
  using std::filesystem::path;
  if (const auto root = setting::kCache.value()) return path(*root);
  if (const auto caches = environmentValue("XDG_CACHE_HOME")) return path(*caches) / "cuweft";
  if (const auto home = environmentValue("HOME")) return path(*home) / ".cache" / "cuweft";
  return std::nullopt;
}

} // namespace cuweft
