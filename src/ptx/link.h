// Joins separately compiled modules into one, as text that a GPU's driver accepts too.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace cuweft::ptx {

struct LinkInput {
  std::string name; // For messages.
  std::string_view text;
};

// A visible definition wins over weak ones, and the first weak one over the rest. An internal name
// that is already taken gets a suffix. Source lines are kept, and other debug information is not.
// Throws Error, which names the input, for bad PTX and for a symbol with no definition or two.
std::string link(std::span<const LinkInput> inputs);

} // namespace cuweft::ptx
