// PTX's data types and state spaces.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace cuweft::ptx {

// Narrow floats and packed types are Encoded: bit patterns that only some instructions interpret.
enum class TypeKind : uint8_t { Predicate, Bits, Unsigned, Signed, Float, Encoded, Handle };

// Name, spelling, kind, bits, and the type of a packed type's two halves (or else its own).
// clang-format off
#define CUWEFT_PTX_TYPES(X)                           \
  X(None,       "",           Bits,      0,   None)   \
  X(Pred,       "pred",       Predicate, 1,   Pred)   \
  X(B1,         "b1",         Bits,      1,   B1)     \
  X(B8,         "b8",         Bits,      8,   B8)     \
  X(B16,        "b16",        Bits,      16,  B16)    \
  X(B32,        "b32",        Bits,      32,  B32)    \
  X(B64,        "b64",        Bits,      64,  B64)    \
  X(B128,       "b128",       Bits,      128, B128)   \
  X(U2,         "u2",         Unsigned,  2,   U2)     \
  X(U4,         "u4",         Unsigned,  4,   U4)     \
  X(U8,         "u8",         Unsigned,  8,   U8)     \
  X(U16,        "u16",        Unsigned,  16,  U16)    \
  X(U32,        "u32",        Unsigned,  32,  U32)    \
  X(U64,        "u64",        Unsigned,  64,  U64)    \
  X(S2,         "s2",         Signed,    2,   S2)     \
  X(S4,         "s4",         Signed,    4,   S4)     \
  X(S8,         "s8",         Signed,    8,   S8)     \
  X(S16,        "s16",        Signed,    16,  S16)    \
  X(S32,        "s32",        Signed,    32,  S32)    \
  X(S64,        "s64",        Signed,    64,  S64)    \
  X(F32,        "f32",        Float,     32,  F32)    \
  X(F64,        "f64",        Float,     64,  F64)    \
  X(F16,        "f16",        Encoded,   16,  F16)    \
  X(BF16,       "bf16",       Encoded,   16,  BF16)   \
  X(TF32,       "tf32",       Encoded,   32,  TF32)   \
  X(E4M3,       "e4m3",       Encoded,   8,   E4M3)   \
  X(E5M2,       "e5m2",       Encoded,   8,   E5M2)   \
  X(U16x2,      "u16x2",      Encoded,   32,  U16)    \
  X(S16x2,      "s16x2",      Encoded,   32,  S16)    \
  X(F16x2,      "f16x2",      Encoded,   32,  F16)    \
  X(BF16x2,     "bf16x2",     Encoded,   32,  BF16)   \
  X(E4M3x2,     "e4m3x2",     Encoded,   16,  E4M3)   \
  X(E5M2x2,     "e5m2x2",     Encoded,   16,  E5M2)   \
  X(TexRef,     "texref",     Handle,    64,  TexRef) \
  X(SurfRef,    "surfref",    Handle,    64,  SurfRef) \
  X(SamplerRef, "samplerref", Handle,    64,  SamplerRef)
// clang-format on

enum class Type : uint8_t {
#define X(name, ...) name,
  CUWEFT_PTX_TYPES(X)
#undef X
};

struct TypeDescription {
  std::string_view spelling;
  TypeKind kind;
  unsigned bits;
  Type element;
};

inline constexpr TypeDescription kTypes[] = {
#define X(name, spelling, kind, bits, element) {spelling, TypeKind::kind, bits, Type::element},
    CUWEFT_PTX_TYPES(X)
#undef X
};

constexpr std::string_view spellingOf(Type type) { return kTypes[unsigned(type)].spelling; }
constexpr TypeKind kindOf(Type type) { return kTypes[unsigned(type)].kind; }
constexpr unsigned bitsOf(Type type) { return kTypes[unsigned(type)].bits; }
constexpr unsigned bytesOf(Type type) { return (bitsOf(type) + 7) / 8; }
constexpr Type elementOf(Type type) { return kTypes[unsigned(type)].element; }
constexpr bool isSigned(Type type) { return kindOf(type) == TypeKind::Signed; }
constexpr bool isFloat(Type type) { return kindOf(type) == TypeKind::Float; }
constexpr bool isInteger(Type type) {
  return isSigned(type) || kindOf(type) == TypeKind::Unsigned || kindOf(type) == TypeKind::Bits;
}

// The first type of that kind and size, or None.
constexpr Type typeWith(TypeKind kind, unsigned bits) {
  for (const TypeDescription &type : kTypes)
    if (type.kind == kind && type.bits == bits) return Type(&type - kTypes);
  return Type::None;
}
constexpr Type bitsType(unsigned bits) { return typeWith(TypeKind::Bits, bits); }
constexpr Type resized(Type type, unsigned bits) { return typeWith(kindOf(type), bits); }

constexpr std::optional<Type> typeNamed(std::string_view spelling) {
  for (const TypeDescription &type : kTypes)
    if (type.spelling == spelling && type.bits) return Type(&type - kTypes);
  return std::nullopt;
}

enum class Space : uint8_t { Generic, Global, Constant, Shared, Local, Parameter };

// Ignores a qualifier, as in shared::cluster.
constexpr std::optional<Space> spaceNamed(std::string_view spelling) {
  spelling = spelling.substr(0, spelling.find(':'));
  if (spelling == "global") return Space::Global;
  if (spelling == "const") return Space::Constant;
  if (spelling == "shared") return Space::Shared;
  if (spelling == "local") return Space::Local;
  if (spelling == "param") return Space::Parameter;
  return std::nullopt;
}

// The length that v2, v4 or v8 stands for.
constexpr std::optional<unsigned> vectorLengthNamed(std::string_view spelling) {
  if (spelling == "v2" || spelling == "v4" || spelling == "v8") return spelling[1] - '0';
  return std::nullopt;
}

} // namespace cuweft::ptx
