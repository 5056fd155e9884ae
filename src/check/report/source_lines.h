// Turns the host's stacks into lines of the user's source.
#pragma once

#include "check/base/finding.h"

namespace cuweft::check {

// Also names the API call in each message, and drops the findings that prove to be about what the
// runtime or a library did for itself.
void resolveHostLines(std::vector<Finding> &findings);

} // namespace cuweft::check
