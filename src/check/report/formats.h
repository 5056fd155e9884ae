// Findings for people, and for programs.
#pragma once

#include "check/base/finding.h"

#include <span>

namespace cuweft::check {

// As a compiler gives its errors, with the text of each line whose file can be read.
std::string toText(const Finding &finding, bool inColour);

std::string toJson(std::span<const Finding> findings);
std::string toSarif(std::span<const Finding> findings);

} // namespace cuweft::check
