// A value of the scalar IR with a PTX type, and operators that emit the instructions to combine it.
// The type decides whether >>, <, min and the like are signed, unsigned or floating.
#pragma once

#include "ptx/types.h"

#include <concepts>
#include <span>
#include <vector>

namespace llvm {
class IRBuilderBase;
class LLVMContext;
class Type;
class Value;
} // namespace llvm

namespace cuweft::jit {

using ptx::Type;

// Only f32 and f64 are LLVM floats. All other types are integers of their size.
llvm::Type *irTypeOf(Type type, llvm::LLVMContext &context);

class Expr {
public:
  // A literal takes the type of whatever it is combined with.
  Expr(std::integral auto literal) : integer_(int64_t(literal)), real_(double(literal)) {}
  Expr(double literal) : real_(literal) {}
  Expr() = default;
  Expr(llvm::IRBuilderBase &builder, llvm::Value *value, Type type)
      : builder_(&builder), value_(value), type_(type) {}

  llvm::IRBuilderBase &builder() const { return *builder_; }
  llvm::Value *ir() const { return value_; }
  Type type() const { return type_; }
  unsigned bits() const { return ptx::bitsOf(type_); }
  bool isLiteral() const { return !value_; }
  bool isConstant() const;

  // The same bits under another type of the same size.
  Expr as(Type type) const;
  Expr asBits() const { return type_ == Type::Pred ? *this : as(ptx::bitsType(bits())); }
  Expr asSigned() const { return as(typeWith(ptx::TypeKind::Signed, bits())); }
  // As a C++ cast. A float must fit the integer that it becomes.
  Expr to(Type type) const;
  // Makes a literal a constant of that type.
  Expr materialised(llvm::IRBuilderBase &builder, Type type) const;
  // Another value or a literal, in this one's type.
  Expr like(const Expr &other) const;

private:
  llvm::IRBuilderBase *builder_ = nullptr;
  llvm::Value *value_ = nullptr;
  Type type_ = Type::None;
  int64_t integer_ = 0;
  double real_ = 0;
};

using Exprs = std::vector<Expr>;

// The second operand takes the type of the first. A shift must be by less than the width, and an
// integer divisor must be safe.
Expr operator+(Expr a, Expr b);
Expr operator-(Expr a, Expr b);
Expr operator*(Expr a, Expr b);
Expr operator/(Expr a, Expr b);
Expr operator%(Expr a, Expr b);
Expr operator&(Expr a, Expr b);
Expr operator|(Expr a, Expr b);
Expr operator^(Expr a, Expr b);
Expr operator<<(Expr a, Expr b);
Expr operator>>(Expr a, Expr b);
Expr operator-(Expr a);
Expr operator~(Expr a);
inline Expr operator!(Expr predicate) { return ~predicate; }

// As in C++, only != holds for a NaN.
Expr operator==(Expr a, Expr b);
Expr operator<(Expr a, Expr b);
Expr operator<=(Expr a, Expr b);
Expr operator>(Expr a, Expr b);
Expr operator>=(Expr a, Expr b);
Expr operator!=(Expr a, Expr b);
Expr isNan(Expr x);

// Two literals give a u32.
Expr select(Expr condition, Expr ifTrue, Expr ifFalse);

// For floats, -0 is below +0 and a number wins over a NaN.
Expr min(Expr a, Expr b);
Expr max(Expr a, Expr b);
inline Expr clamp(Expr x, Expr low, Expr high) { return min(max(x, low), high); }
Expr abs(Expr x);

Expr addSaturating(Expr a, Expr b);
Expr subtractSaturating(Expr a, Expr b);
Expr countOnes(Expr x);
Expr leadingZeros(Expr x);
Expr trailingZeros(Expr x);
Expr reverseBits(Expr x);
// Halves of high:low, shifted by the amount modulo the width: the upper one, and the lower one.
Expr funnelLeft(Expr high, Expr low, Expr amount);
Expr funnelRight(Expr high, Expr low, Expr amount);

enum class Rounding { Nearest, Zero, Down, Up, Odd };

Expr fma(Expr a, Expr b, Expr c);
Expr sqrt(Expr x);
Expr copySign(Expr magnitude, Expr sign);
Expr roundToWhole(Expr x, Rounding rounding);
// Lets a division or square root be replaced by an estimate.
Expr approximate(Expr result);
// Between f32 and the bits of an f16, to nearest.
Expr halfToFloat(Expr half);
Expr floatToHalf(Expr x);

// The lowest part comes first.
Exprs split(Expr whole, Type part);
Expr join(std::span<const Expr> parts, Type whole);
// Keeps or extends the bits, by the sign of the value's own type.
Expr resize(Expr x, Type type);

} // namespace cuweft::jit
