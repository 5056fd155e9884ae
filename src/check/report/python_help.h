// The checker advises in the terms of CUDA C++. This says the same for a script.
#pragma once

#include "check/base/finding.h"

namespace cuweft::check {

void adviseInUsersLanguage(Finding &finding);

} // namespace cuweft::check
