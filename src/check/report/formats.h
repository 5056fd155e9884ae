// Findings for people, and for programs.
#pragma once

#include "check/report/session.h"

namespace cuweft::check {

// As a compiler gives its errors, with the text of each line whose file can be read.
std::string toText(const Finding &finding, bool inColour);

std::string toJson(const Results &results);
// A finding without any line is put at the start of `program`, as GitHub wants a place for each.
std::string toSarif(const Results &results, const std::string &program);

} // namespace cuweft::check
