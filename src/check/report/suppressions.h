// Findings that the user has chosen not to see.
#pragma once

#include "check/base/finding.h"

#include <filesystem>

namespace cuweft::check {

class Suppressions {
public:
  // Throws Error, naming the line, for a file that is not in the format of
  // docs/checking.md.
  void read(const std::filesystem::path &file);
  void parse(std::string contents, std::string_view file);
  bool match(const Finding &finding) const;

private:
  struct Rule {
    std::optional<Kind> kind; // Any, if there is none.
    std::string pattern;
  };

  std::vector<Rule> rules_;
};

// CUB, on which Thrust runs, loads unwritten shared memory past the end of a tile, and ignores it.
// Its merge sort also reads early what a kernel wrote whose blocks have all ended.
bool isSuppressedByDefault(const Finding &finding);

// Throws Error, which lists the kinds, if there is none of that name.
Kind requireKind(std::string_view name, std::string_view where);

} // namespace cuweft::check
