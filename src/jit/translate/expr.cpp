#include "jit/translate/expr.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>

namespace cuweft::jit {
namespace {

using llvm::CmpInst;
using llvm::Instruction;
namespace Intrinsic = llvm::Intrinsic;

template <class T> T byKind(const Expr &x, T ifUnsigned, T ifSigned, T ifFloat) {
  return isFloat(x.type()) ? ifFloat : isSigned(x.type()) ? ifSigned : ifUnsigned;
}

void unify(Expr &a, Expr &b) {
  if (a.isLiteral())
    a = b.like(a);
  else
    b = a.like(b);
}

Expr binary(Expr a, Expr b, Instruction::BinaryOps ifUnsigned, Instruction::BinaryOps ifSigned,
            Instruction::BinaryOps ifFloat) {
  unify(a, b);
  const Instruction::BinaryOps opcode = byKind(a, ifUnsigned, ifSigned, ifFloat);
  return {a.builder(), a.builder().CreateBinOp(opcode, a.ir(), b.ir()), a.type()};
}

Expr bitwise(Expr a, Expr b, Instruction::BinaryOps opcode) {
  return binary(a, b, opcode, opcode, opcode);
}

Expr compare(Expr a, Expr b, CmpInst::Predicate ifUnsigned, CmpInst::Predicate ifSigned,
             CmpInst::Predicate ifFloat) {
  unify(a, b);
  const CmpInst::Predicate predicate = byKind(a, ifUnsigned, ifSigned, ifFloat);
  return {a.builder(), a.builder().CreateCmp(predicate, a.ir(), b.ir()), Type::Pred};
}

Expr intrinsic(Intrinsic::ID id, Expr first, std::initializer_list<Expr> others = {}) {
  llvm::SmallVector<llvm::Value *> arguments{first.ir()};
  for (const Expr &other : others) arguments.push_back(first.like(other).ir());
  // Their flag would make some input poison.
  if (id == Intrinsic::abs || id == Intrinsic::ctlz || id == Intrinsic::cttz)
    arguments.push_back(first.builder().getFalse());
  return {first.builder(), first.builder().CreateIntrinsic(id, {first.ir()->getType()}, arguments),
          first.type()};
}

// Not llvm.maximumnum: on x86, LLVM 22 can let a NaN win when the other operand is known to be
// none.
Expr extremeFloat(Expr a, Expr b, Expr aWins, Expr bitsIfEqual) {
  return select(a == b, bitsIfEqual.as(a.type()), select(aWins | isNan(a.like(b)), a, b));
}

} // namespace

llvm::Type *irTypeOf(Type type, llvm::LLVMContext &context) {
  if (type == Type::F32) return llvm::Type::getFloatTy(context);
  if (type == Type::F64) return llvm::Type::getDoubleTy(context);
  return llvm::Type::getIntNTy(context, bitsOf(type));
}

bool Expr::isConstant() const { return !value_ || llvm::isa<llvm::Constant>(value_); }

Expr Expr::as(Type type) const {
  llvm::Type *const wanted = irTypeOf(type, builder_->getContext());
  if (const auto *cast = llvm::dyn_cast<llvm::BitCastInst>(value_);
      cast && cast->getSrcTy() == wanted)
    return {*builder_, cast->getOperand(0), type};
  return {*builder_, builder_->CreateBitCast(value_, wanted), type};
}

Expr Expr::to(Type type) const {
  llvm::Type *const wanted = irTypeOf(type, builder_->getContext());
  const auto opcode =
      llvm::CastInst::getCastOpcode(value_, isSigned(type_), wanted, isSigned(type));
  return {*builder_, builder_->CreateCast(opcode, value_, wanted), type};
}

Expr Expr::materialised(llvm::IRBuilderBase &builder, Type type) const {
  llvm::Type *const wanted = irTypeOf(type, builder.getContext());
  if (isFloat(type)) return {builder, llvm::ConstantFP::get(wanted, real_), type};
  return {builder, builder.getInt(llvm::APInt(64, integer_).sextOrTrunc(bitsOf(type))), type};
}

Expr Expr::like(const Expr &other) const {
  return other.isLiteral() ? other.materialised(*builder_, type_) : other.to(type_);
}

// clang-format off
Expr operator+(Expr a, Expr b) { return binary(a, b, Instruction::Add, Instruction::Add, Instruction::FAdd); }
Expr operator-(Expr a, Expr b) { return binary(a, b, Instruction::Sub, Instruction::Sub, Instruction::FSub); }
Expr operator*(Expr a, Expr b) { return binary(a, b, Instruction::Mul, Instruction::Mul, Instruction::FMul); }
Expr operator/(Expr a, Expr b) { return binary(a, b, Instruction::UDiv, Instruction::SDiv, Instruction::FDiv); }
Expr operator%(Expr a, Expr b) { return binary(a, b, Instruction::URem, Instruction::SRem, Instruction::FRem); }
Expr operator>>(Expr a, Expr b) { return binary(a, b, Instruction::LShr, Instruction::AShr, Instruction::LShr); }
Expr operator<<(Expr a, Expr b) { return bitwise(a, b, Instruction::Shl); }
Expr operator&(Expr a, Expr b) { return bitwise(a, b, Instruction::And); }
Expr operator|(Expr a, Expr b) { return bitwise(a, b, Instruction::Or); }
Expr operator^(Expr a, Expr b) { return bitwise(a, b, Instruction::Xor); }

Expr operator==(Expr a, Expr b) { return compare(a, b, CmpInst::ICMP_EQ, CmpInst::ICMP_EQ, CmpInst::FCMP_OEQ); }
Expr operator!=(Expr a, Expr b) { return compare(a, b, CmpInst::ICMP_NE, CmpInst::ICMP_NE, CmpInst::FCMP_UNE); }
Expr operator<(Expr a, Expr b) { return compare(a, b, CmpInst::ICMP_ULT, CmpInst::ICMP_SLT, CmpInst::FCMP_OLT); }
Expr operator<=(Expr a, Expr b) { return compare(a, b, CmpInst::ICMP_ULE, CmpInst::ICMP_SLE, CmpInst::FCMP_OLE); }
Expr operator>(Expr a, Expr b) { return compare(a, b, CmpInst::ICMP_UGT, CmpInst::ICMP_SGT, CmpInst::FCMP_OGT); }
Expr operator>=(Expr a, Expr b) { return compare(a, b, CmpInst::ICMP_UGE, CmpInst::ICMP_SGE, CmpInst::FCMP_OGE); }
// clang-format on

Expr operator-(Expr a) {
  return isFloat(a.type()) ? Expr(a.builder(), a.builder().CreateFNeg(a.ir()), a.type()) : 0 - a;
}

Expr operator~(Expr a) { return a ^ -1; }

Expr isNan(Expr x) { return {x.builder(), x.builder().CreateFCmpUNO(x.ir(), x.ir()), Type::Pred}; }

Expr select(Expr condition, Expr ifTrue, Expr ifFalse) {
  llvm::IRBuilderBase &builder = condition.builder();
  if (ifTrue.isLiteral() && ifFalse.isLiteral()) ifTrue = ifTrue.materialised(builder, Type::U32);
  unify(ifTrue, ifFalse);
  if (const auto *known = llvm::dyn_cast<llvm::ConstantInt>(condition.ir()))
    return known->isOne() ? ifTrue : ifFalse;
  return {builder, builder.CreateSelect(condition.ir(), ifTrue.ir(), ifFalse.ir()), ifTrue.type()};
}

Expr min(Expr a, Expr b) {
  if (isFloat(a.type())) return extremeFloat(a, b, a < b, a.asBits() | a.like(b).asBits());
  return intrinsic(isSigned(a.type()) ? Intrinsic::smin : Intrinsic::umin, a, {b});
}

Expr max(Expr a, Expr b) {
  if (isFloat(a.type())) return extremeFloat(a, b, a > b, a.asBits() & a.like(b).asBits());
  return intrinsic(isSigned(a.type()) ? Intrinsic::smax : Intrinsic::umax, a, {b});
}

Expr abs(Expr x) { return intrinsic(isFloat(x.type()) ? Intrinsic::fabs : Intrinsic::abs, x); }

Expr addSaturating(Expr a, Expr b) {
  return intrinsic(isSigned(a.type()) ? Intrinsic::sadd_sat : Intrinsic::uadd_sat, a, {b});
}

Expr subtractSaturating(Expr a, Expr b) {
  return intrinsic(isSigned(a.type()) ? Intrinsic::ssub_sat : Intrinsic::usub_sat, a, {b});
}

Expr countOnes(Expr x) { return intrinsic(Intrinsic::ctpop, x); }
Expr leadingZeros(Expr x) { return intrinsic(Intrinsic::ctlz, x); }
Expr trailingZeros(Expr x) { return intrinsic(Intrinsic::cttz, x); }
Expr reverseBits(Expr x) { return intrinsic(Intrinsic::bitreverse, x); }

Expr funnelLeft(Expr high, Expr low, Expr amount) {
  return intrinsic(Intrinsic::fshl, high, {low, amount});
}

Expr funnelRight(Expr high, Expr low, Expr amount) {
  return intrinsic(Intrinsic::fshr, high, {low, amount});
}

Expr fma(Expr a, Expr b, Expr c) { return intrinsic(Intrinsic::fma, a, {b, c}); }
Expr sqrt(Expr x) { return intrinsic(Intrinsic::sqrt, x); }

Expr copySign(Expr magnitude, Expr sign) {
  unify(magnitude, sign);
  return intrinsic(Intrinsic::copysign, magnitude, {sign});
}

Expr roundToWhole(Expr x, Rounding rounding) {
  constexpr Intrinsic::ID kByRounding[] = {Intrinsic::roundeven, Intrinsic::trunc, Intrinsic::floor,
                                           Intrinsic::ceil};
  assert(rounding != Rounding::Odd);
  return intrinsic(kByRounding[unsigned(rounding)], x);
}

Expr approximate(Expr result) {
  constexpr float kUlps = 2;
  if (auto *instruction = llvm::dyn_cast<Instruction>(result.ir()))
    instruction->setMetadata(llvm::LLVMContext::MD_fpmath,
                             llvm::MDBuilder(instruction->getContext()).createFPMath(kUlps));
  return result;
}

Expr halfToFloat(Expr half) {
  llvm::IRBuilderBase &builder = half.builder();
  llvm::Value *const value = builder.CreateBitCast(half.ir(), builder.getHalfTy());
  return {builder, builder.CreateFPExt(value, builder.getFloatTy()), Type::F32};
}

Expr floatToHalf(Expr x) {
  llvm::IRBuilderBase &builder = x.builder();
  llvm::Value *const half = builder.CreateFPTrunc(x.ir(), builder.getHalfTy());
  return {builder, builder.CreateBitCast(half, builder.getInt16Ty()), Type::F16};
}

Exprs split(Expr whole, Type part) {
  Exprs parts;
  for (unsigned position = 0; position < whole.bits(); position += bitsOf(part))
    parts.push_back(resize(position ? whole.asBits() >> position : whole, part));
  return parts;
}

Expr join(std::span<const Expr> parts, Type whole) {
  if (parts.size() == 1) return resize(parts[0], whole);
  const Type bits = ptx::bitsType(bitsOf(whole));
  Expr joined = parts[0].asBits().to(bits);
  for (size_t i = 1; i < parts.size(); ++i)
    joined = joined | parts[i].asBits().to(bits) << i * parts[0].bits();
  return joined.as(whole);
}

Expr resize(Expr x, Type type) {
  if (x.bits() == bitsOf(type)) return x.as(type);
  return (isFloat(x.type()) ? x.asBits() : x).to(ptx::bitsType(bitsOf(type))).as(type);
}

} // namespace cuweft::jit
