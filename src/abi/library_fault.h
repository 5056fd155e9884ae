#pragma once

#include <string>

namespace cuweft::abi {

// A library's work throws it for an index in device memory that is out of range, and then faults as
// for a bad address. The problem follows the call's name in a hint.
struct [[gnu::visibility("default")]] BadIndex {
  std::string problem;
};

} // namespace cuweft::abi
