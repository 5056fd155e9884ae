// Turns the host's stacks into lines of the user's source.
#pragma once

#include "check/base/finding.h"

namespace cuweft::check {

// Also drops the findings that prove to be about what a library did for itself.
void resolveHostLines(std::vector<Finding> &findings);

// For a mistake that shows inside a library's header, such as Thrust's.
void leadWithUsersLine(Finding &finding);

} // namespace cuweft::check
