// Changes PTX so that it mostly stays valid, with instructions drawn from ptx/isa.inc.
#pragma once

#include <random>
#include <string>
#include <string_view>

namespace cuweft::fuzz {

std::string mutatePtx(std::string_view text, std::mt19937 &random);

} // namespace cuweft::fuzz
