#pragma once

namespace cuweft::abi {

// Code that is inlined from a library's header gets its caller's line, as LLVM writes only one into
// PTX. This column says that the library is CUB, for which the checker has a default suppression.
inline constexpr unsigned kColumnOfCub = 0xffff;

} // namespace cuweft::abi
