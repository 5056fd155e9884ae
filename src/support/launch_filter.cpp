#include "support/launch_filter.h"

#include "support/settings.h"

#include <fmt/core.h>

#include <regex.h>
#include <sstream>

namespace cuweft {
namespace {

bool matches(const std::string &pattern, const std::string &text) {
  regex_t compiled;
  if (regcomp(&compiled, pattern.c_str(), REG_EXTENDED | REG_NOSUB))
    throw std::runtime_error(fmt::format("'{}' is no regular expression", pattern));
  const bool isFound = regexec(&compiled, text.c_str(), 0, nullptr, 0) == 0;
  regfree(&compiled);
  return isFound;
}

} // namespace

void LaunchFilter::publish() const {
  for (const std::string &pattern : {included, excluded}) matches(pattern, "");
  setenv(setting::kLaunches.name,
         fmt::format("{}\n{}\n{} {}", included, excluded, skipped, count).c_str(), true);
}

LaunchFilter LaunchFilter::inherited() {
  LaunchFilter filter;
  std::istringstream lines{std::string(setting::kLaunches.value().value_or(""))};
  std::getline(std::getline(lines, filter.included), filter.excluded) >> filter.skipped >>
      filter.count;
  return filter;
}

std::string literalPattern(std::string_view text) {
  std::string pattern;
  for (const char letter : text) {
    if (std::string_view(".[\\()*+?{|^$").find(letter) != std::string_view::npos) pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

bool LaunchSelector::selects(const std::string &kernel) {
  if ((!filter_.included.empty() && !matches(filter_.included, kernel)) ||
      (!filter_.excluded.empty() && matches(filter_.excluded, kernel)))
    return false;
  const uint64_t number = matches_++;
  return number >= filter_.skipped && (!filter_.count || number - filter_.skipped < filter_.count);
}

} // namespace cuweft
