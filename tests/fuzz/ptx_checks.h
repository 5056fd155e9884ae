// What we promise of any text that is given to the driver as PTX.
#pragma once

#include "ptx/module.h"

namespace cuweft::fuzz {

void expectLine(const ptx::Error &error);

// Does what loading and linking do. Each further `.version` at the start of a line begins another
// input of the link. Returns the module, unless it is refused.
std::optional<ptx::Module> load(std::string_view text);

} // namespace cuweft::fuzz
