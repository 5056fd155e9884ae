#include "check/report/suppressions.h"

#include "command/encoding.h"
#include "command/error.h"
#include "command/files.h"
#include "command/words.h"
#include "support/demangle.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <fnmatch.h>
#include <sstream>

namespace cuweft::check {
namespace {

// The ways in which a rule can name a finding.
Words namesOf(const Finding &finding) {
  Words names;
  const auto addFunction = [&](const std::string &function) {
    const std::string start = function.substr(0, function.find_first_of("<(")); // Or its class.
    names +=
        {start.substr(start.rfind(' ') + 1), qualifiedName(function), unqualifiedName(function)};
  };
  if (!finding.kernel.empty()) addFunction(finding.kernel);
  for (const Location &location : finding.locations) {
    addFunction(location.function);
    for (const std::string &file : {location.file, Path(location.file).filename().string()})
      names += {file, fmt::format("{}:{}", file, location.line)};
  }
  return names;
}

} // namespace

Kind requireKind(std::string_view name, std::string_view where) {
  if (const auto *found = std::ranges::find(kKindNames, name); found != std::end(kKindNames))
    return Kind(found - kKindNames);
  throw Error("{}: '{}' is no kind of finding; the kinds are {}", where, name,
              fmt::join(kKindNames, ", "));
}

void Suppressions::read(const std::filesystem::path &file) { parse(readFile(file), file.native()); }

void Suppressions::parse(std::string contents, std::string_view file) {
  std::istringstream lines(plainText(std::move(contents), file));
  bool hasVersion = false;
  unsigned number = 0;
  for (std::string line; std::getline(lines, line);) {
    const std::string where = fmt::format("{}:{}", file, ++number);
    std::istringstream words(line.substr(0, line.find('#')));
    std::string kind, pattern, extra;
    if (!(words >> kind)) continue;
    words >> pattern >> extra;
    if (!hasVersion && (kind != "version" || pattern != "1"))
      throw Error("{}: a file of suppressions begins with 'version 1'", where);
    if (pattern.empty() || !extra.empty())
      throw Error("{}: expected a kind and one pattern", where);
    if (hasVersion)
      rules_.push_back(
          {kind == "*" ? std::nullopt : std::optional(requireKind(kind, where)), pattern});
    hasVersion = true;
  }
}

bool Suppressions::match(const Finding &finding) const {
  for (const std::string &name : namesOf(finding))
    for (const auto &[kind, pattern] : rules_)
      if (kind.value_or(finding.kind) == finding.kind &&
          fnmatch(pattern.c_str(), name.c_str(), 0) == 0)
        return true;
  return false;
}

bool isSuppressedByDefault(const Finding &finding) {
  constexpr char kCub[] = "*/cub/@(agent|block|detail|device|thread|warp)/*.cuh";
  const auto isCubs = [&](const Location &location) {
    return fnmatch(kCub, location.file.c_str(), FNM_EXTMATCH) == 0;
  };
  return finding.isUsualInCub &&
         (finding.isInCub || std::ranges::any_of(finding.locations, isCubs));
}

} // namespace cuweft::check
