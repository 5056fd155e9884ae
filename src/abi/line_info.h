// What nvcc -lineinfo adds to PTX for the checker.
#pragma once

#include <cstdint>
#include <string_view>

namespace cuweft::abi {

// Code that is inlined from a library's header gets its caller's line, as LLVM writes only one into
// PTX. This column says that the library is CUB, for which the checker has a default suppression.
inline constexpr unsigned kColumnOfCub = 0xffff;

// What an unset value is: the copy of a struct's member, of an array's element or of a whole
// variable, or the result of computing with one. The later ones are surer to be mistakes.
enum class Unset : uint32_t { Member, Element, Scalar, Computed };

// A variable without an initialiser is copied from a register with one of these names, which
// nothing writes. That costs a GPU nothing, and keeps LLVM from folding a mistake away.
inline constexpr std::string_view kUnsetRegisters[] = {
    "cuweft_unset_member", "cuweft_unset_element", "cuweft_unset_scalar"};

// The position, in its function's body, is that of the first instruction to compute with the value,
// or else of the copy.
inline constexpr uint32_t kUnsetPositions = 1 << 28;
constexpr uint32_t unsetWord(Unset kind, uint32_t position) {
  return (uint32_t(kind) + 1) * kUnsetPositions + position;
}

} // namespace cuweft::abi
