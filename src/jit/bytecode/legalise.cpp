#include "jit/bytecode/legalise.h"

#include "jit/ir/call_graph.h"
#include "jit/ir/inspect.h"
#include "jit/ir/passes.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

bool isMask(const Type *type) { return type->isVectorTy() && type->isIntOrIntVectorTy(1); }

bool hasOddWidth(const Type *type) {
  const unsigned bits = type->getScalarSizeInBits();
  return type->isIntOrIntVectorTy() && (bits < 8 || !isPowerOf2_32(bits));
}

// The type that computes in its place.
Type *promoted(Type *type) {
  if (type->getScalarType()->isHalfTy())
    return type->getWithNewType(Type::getFloatTy(type->getContext()));
  if (!hasOddWidth(type)) return type;
  return type->getWithNewBitWidth(std::max<unsigned>(8, PowerOf2Ceil(type->getScalarSizeInBits())));
}

// Each member that takes an instruction returns its replacement, or null to leave it.
class Legaliser : IRBuilder<ConstantFolder, IRBuilderCallbackInserter> {
public:
  explicit Legaliser(Function &function)
      : IRBuilder(
            function.getContext(), ConstantFolder(),
            IRBuilderCallbackInserter([this](Instruction *added) { work_.push_back(added); })),
        work_(make_pointer_range(instructions(function))) {}

  void run() {
    SmallVector<Instruction *> replaced;
    // NOLINTNEXTLINE(modernize-loop-convert): replacements join the list.
    for (size_t i = 0; i < work_.size(); ++i) {
      Instruction &instruction = *work_[i];
      SetInsertPoint(&instruction);
      Value *replacement = isHint(instruction) ? nullptr : replacementOf(instruction);
      if (replacement && !instruction.use_empty()) instruction.replaceAllUsesWith(replacement);
      if (replacement || isHint(instruction)) replaced.push_back(&instruction);
    }
    for (Instruction *instruction : replaced) instruction->eraseFromParent();
  }

private:
  static bool isHint(const Instruction &instruction) {
    const auto *call = dyn_cast<IntrinsicInst>(&instruction);
    return call && call->getType()->isVoidTy() &&
           (call->isAssumeLikeIntrinsic() || call->getIntrinsicID() == Intrinsic::prefetch);
  }

  Value *replacementOf(Instruction &instruction) {
    if (Value *choice = asChoice(instruction)) return choice;
    if (auto *step = dyn_cast<GetElementPtrInst>(&instruction)) return addOffset(*step);
    if (auto *update = dyn_cast<AtomicRMWInst>(&instruction)) return swapInLoop(*update);
    if (auto *part = dyn_cast<ExtractValueInst>(&instruction)) return computePart(*part);
    if (auto *conversion = dyn_cast<CastInst>(&instruction)) return convert(*conversion);
    if (auto *store = dyn_cast<StoreInst>(&instruction)) return storeWholeBytes(*store);
    if (auto *comparison = dyn_cast<FCmpInst>(&instruction))
      if (Value *simpler = compareFloats(*comparison)) return simpler;
    if (auto *call = dyn_cast<IntrinsicInst>(&instruction))
      if (Value *expanded = expand(*call)) return expanded;
    return promote(instruction);
  }

  // The masks of lane groups are made of truth values so. One step then does for four.
  Value *asChoice(Instruction &instruction) {
    using namespace PatternMatch;
    Value *truth = nullptr, *bits = nullptr;
    if (!match(&instruction, m_c_And(m_SExt(m_Value(truth)), m_Value(bits))) ||
        !truth->getType()->isIntegerTy(1))
      return nullptr;
    return CreateSelect(truth, bits, Constant::getNullValue(bits->getType()));
  }

  Value *widened(Value *value, bool isSigned) {
    Type *type = promoted(value->getType());
    return type->isFPOrFPVectorTy() ? CreateFPExt(value, type)
                                    : CreateIntCast(value, type, isSigned);
  }

  Value *narrowed(Value *value, Type *type) {
    return type->isFPOrFPVectorTy() ? CreateFPTrunc(value, type) : CreateTrunc(value, type);
  }

  // Whether the operation extends its operands by their signs. Nothing if it needs no extension, or
  // if that would not do.
  static std::optional<bool> extensionFor(const Instruction &operation) {
    const Type *type = operation.getOperand(isa<SelectInst>(operation))->getType();
    if (type->getScalarType()->isHalfTy())
      return isa<SelectInst>(operation) ? std::nullopt : std::optional(false);
    if (!hasOddWidth(type) || operation.isBitwiseLogicOp()) return std::nullopt;
    if (const auto *comparison = dyn_cast<ICmpInst>(&operation)) return comparison->isSigned();
    if (const auto *extreme = dyn_cast<MinMaxIntrinsic>(&operation)) return extreme->isSigned();
    if (const auto *call = dyn_cast<IntrinsicInst>(&operation)) switch (call->getIntrinsicID()) {
      case Intrinsic::abs: return true;
      case Intrinsic::ctpop:
      case Intrinsic::usub_sat: return false;
      default: return std::nullopt;
      }
    if (isa<SelectInst>(operation) && !isMask(type)) return std::nullopt;
    return is_contained({Instruction::SDiv, Instruction::SRem, Instruction::AShr},
                        operation.getOpcode());
  }

  Value *promote(Instruction &operation) {
    auto *call = dyn_cast<IntrinsicInst>(&operation);
    if (!isa<BinaryOperator, UnaryOperator, CmpInst, SelectInst>(operation) &&
        !(call && call->arg_size() && call->getType() == call->getOperand(0)->getType()))
      return nullptr;
    const auto isSigned = extensionFor(operation);
    if (!isSigned) return nullptr;
    SmallVector<Value *> operands(drop_end(operation.operands(), call != nullptr));
    const bool hasFlag = call && call->getIntrinsicID() == Intrinsic::abs;
    for (Value *&operand : drop_end(drop_begin(operands, isa<SelectInst>(operation)), hasFlag))
      operand = widened(operand, *isSigned);
    Type *type = isa<CmpInst>(operation) ? operation.getType() : promoted(operation.getType());
    if (call)
      return narrowed(CreateIntrinsic(type, call->getIntrinsicID(), operands), call->getType());
    Instruction *copy = operation.clone();
    for (const auto &[index, operand] : enumerate(operands)) copy->setOperand(index, operand);
    copy->mutateType(type);
    copy->dropPoisonGeneratingFlags();
    return narrowed(Insert(copy), operation.getType());
  }

  Value *convert(CastInst &cast) {
    Value *source = cast.getOperand(0);
    Type *from = source->getType(), *to = cast.getType();
    const Instruction::CastOps opcode = cast.getOpcode();
    if (opcode == Instruction::BitCast) return nullptr;
    if (isMask(from))
      return CreateSelect(source, CreateCast(opcode, ConstantInt::getTrue(from), to),
                          Constant::getNullValue(to));
    if (isMask(to) && opcode == Instruction::Trunc) return CreateIsNotNull(CreateAnd(source, 1));
    const bool fromInteger = isa<SIToFPInst, UIToFPInst>(cast);
    if (!fromInteger && !isa<FPToSIInst, FPToUIInst>(cast)) return nullptr;
    // Any integer that a half can hold is exact as a float.
    if (from == promoted(from) && to == promoted(to)) return nullptr;
    return narrowed(CreateCast(opcode, widened(source, isa<SIToFPInst>(cast)), promoted(to)), to);
  }

  // Native code takes the bits that fill up the last byte to be zero.
  Value *storeWholeBytes(StoreInst &store) {
    Type *type = store.getValueOperand()->getType();
    if (!type->isIntegerTy() || type->getIntegerBitWidth() % 8 == 0) return nullptr;
    Type *whole = getIntNTy(alignTo(type->getIntegerBitWidth(), 8));
    store.setOperand(0, CreateZExt(store.getValueOperand(), whole));
    return nullptr;
  }

  Value *addOffset(GetElementPtrInst &step) {
    if (step.getSourceElementType() == getInt8Ty() && step.getOperand(1)->getType() == getInt64Ty())
      return nullptr;
    return CreatePtrAdd(step.getPointerOperand(),
                        emitGEPOffset(this, step.getDataLayout(), &step, true));
  }

  Value *swapInLoop(AtomicRMWInst &update) {
    Type *type = update.getType(), *bits = getIntNTy(type->getPrimitiveSizeInBits());
    BasicBlock *before = update.getParent();
    BasicBlock *attempt = before->splitBasicBlock(&update);
    BasicBlock *done = attempt->splitBasicBlock(&update);
    attempt->getTerminator()->eraseFromParent();
    SetInsertPoint(attempt);
    LoadInst *seen = CreateAlignedLoad(bits, update.getPointerOperand(), update.getAlign());
    seen->setAtomic(AtomicOrdering::Monotonic);
    Value *old = CreateBitCast(seen, type);
    Value *changed = buildAtomicRMWValue(update.getOperation(), *this, old, update.getValOperand());
    Value *swap =
        CreateAtomicCmpXchg(update.getPointerOperand(), seen, CreateBitCast(changed, bits),
                            update.getAlign(), update.getOrdering(), AtomicOrdering::Monotonic);
    CreateCondBr(CreateExtractValue(swap, 1), done, attempt);
    return old;
  }

  // Leaves no aggregate but a cmpxchg, of which only the old value is taken.
  Value *computePart(ExtractValueInst &part) {
    Value *whole = part.getAggregateOperand();
    const bool isFlag = part.getIndices().front() == 1;
    if (auto *swap = dyn_cast<AtomicCmpXchgInst>(whole)) {
      if (!isFlag && part.getParent() == swap->getParent()) return nullptr;
      SetInsertPoint(swap->getNextNode());
      Value *old = CreateExtractValue(swap, 0);
      return isFlag ? CreateICmpEQ(old, swap->getCompareOperand()) : old;
    }
    auto *checked = dyn_cast<WithOverflowInst>(whole);
    if (!checked) return nullptr;
    Value *left = checked->getLHS(), *right = checked->getRHS();
    Value *result = CreateBinOp(checked->getBinaryOp(), left, right);
    if (!isFlag) return result;
    const auto exact = [&](Value *value) {
      Type *type = value->getType();
      return CreateIntCast(value, type->getWithNewBitWidth(2 * type->getScalarSizeInBits()),
                           checked->isSigned());
    };
    return CreateICmpNE(exact(result),
                        CreateBinOp(checked->getBinaryOp(), exact(left), exact(right)));
  }

  Value *compareFloats(FCmpInst &comparison) {
    Value *a = comparison.getOperand(0), *b = comparison.getOperand(1);
    switch (comparison.getPredicate()) {
    case CmpInst::FCMP_ONE: return CreateOr(CreateFCmpOLT(a, b), CreateFCmpOGT(a, b));
    case CmpInst::FCMP_ORD:
    case CmpInst::FCMP_UNO: {
      Value *unordered = CreateFCmpUNE(a, a);
      if (const auto *constant = dyn_cast<Constant>(b);
          b != a && !(constant && constant->isNullValue()))
        unordered = CreateOr(unordered, CreateFCmpUNE(b, b));
      return comparison.getPredicate() == CmpInst::FCMP_UNO ? unordered : CreateNot(unordered);
    }
    case CmpInst::FCMP_UNE: return nullptr;
    default:
      if (!CmpInst::isUnordered(comparison.getPredicate())) return nullptr;
      return CreateNot(CreateFCmp(comparison.getInversePredicate(), a, b));
    }
  }

  // Each class of positive numbers is a range of bit patterns.
  Value *classify(Value *number, FPClassTest classes) {
    const fltSemantics &format = number->getType()->getScalarType()->getFltSemantics();
    const APInt infinity = APFloat::getInf(format).bitcastToAPInt();
    const APInt zero = APInt::getZero(infinity.getBitWidth());
    const struct {
      FPClassTest positive, negative;
      APInt start;
    } ranges[] = {
        {fcPosZero, fcNegZero, zero},
        {fcPosSubnormal, fcNegSubnormal, zero + 1},
        {fcPosNormal, fcNegNormal, APFloat::getSmallestNormalized(format).bitcastToAPInt()},
        {fcPosInf, fcNegInf, infinity},
        {fcSNan, fcSNan, infinity + 1},
        {fcQNan, fcQNan, APFloat::getQNaN(format).bitcastToAPInt()},
    };
    Type *type = number->getType()->getWithNewType(getIntNTy(zero.getBitWidth()));
    Value *bits = CreateBitCast(number, type), *result = nullptr;
    const APInt sign = APInt::getSignMask(zero.getBitWidth());
    for (const bool isNegative : {false, true})
      for (const auto &[index, range] : enumerate(ranges)) {
        if (!(classes & (isNegative ? range.negative : range.positive))) continue;
        const APInt &end = index + 1 < std::size(ranges) ? ranges[index + 1].start : sign;
        Value *height =
            CreateSub(bits, ConstantInt::get(type, isNegative ? range.start | sign : range.start));
        Value *isWithin = CreateICmpULT(height, ConstantInt::get(type, end - range.start));
        result = result ? CreateOr(result, isWithin) : isWithin;
      }
    return result;
  }

  Value *reduce(Intrinsic::ID id, Value *vector) {
    const unsigned opcode = getArithmeticReductionInstruction(id);
    for (unsigned half = cast<FixedVectorType>(vector->getType())->getNumElements(); half /= 2;) {
      Value *low = CreateShuffleVector(vector, to_vector(seq<int>(half)));
      Value *high = CreateShuffleVector(vector, to_vector(seq<int>(half, 2 * half)));
      vector = opcode == Instruction::ICmp
                   ? CreateBinaryIntrinsic(getMinMaxReductionIntrinsicOp(id), low, high)
                   : CreateBinOp(Instruction::BinaryOps(opcode), low, high);
    }
    return CreateExtractElement(vector, uint64_t{0});
  }

  Value *expand(IntrinsicInst &call) {
    switch (const Intrinsic::ID id = call.getIntrinsicID()) {
    case Intrinsic::is_fpclass:
      return classify(call.getOperand(0), FPClassTest(constantArgument(call, 1)));
    case Intrinsic::scmp:
    case Intrinsic::ucmp: {
      const auto isLess = [&](unsigned left, unsigned right) {
        return CreateZExt(CreateICmp(cast<CmpIntrinsic>(call).getLTPredicate(),
                                     call.getOperand(left), call.getOperand(right)),
                          call.getType());
      };
      Value *isGreater = isLess(1, 0);
      return CreateSub(isGreater, isLess(0, 1));
    }
    case Intrinsic::fptosi_sat:
    case Intrinsic::fptoui_sat:
      if (!call.getOperand(0)->getType()->getScalarType()->isHalfTy()) return nullptr;
      return CreateIntrinsic(call.getType(), id, widened(call.getOperand(0), false));
    case Intrinsic::vector_reduce_add:
    case Intrinsic::vector_reduce_and:
    case Intrinsic::vector_reduce_or:
    case Intrinsic::vector_reduce_xor:
    case Intrinsic::vector_reduce_smin:
    case Intrinsic::vector_reduce_smax:
    case Intrinsic::vector_reduce_umin:
    case Intrinsic::vector_reduce_umax: return reduce(id, call.getOperand(0));
    default: return nullptr;
    }
  }

  SmallVector<Instruction *, 0> work_;
};

// The optimiser would move these out of loops, but the first tier does not wait for it.
void loadContextOnce(Function &function) {
  const DataLayout &layout = function.getDataLayout();
  IRBuilder<> entry(&*function.getEntryBlock().getFirstInsertionPt());
  DenseMap<std::pair<uint64_t, Type *>, Value *> loaded;
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    auto *load = dyn_cast<LoadInst>(&instruction);
    if (!load || !load->hasMetadata(LLVMContext::MD_invariant_load) ||
        load->getParent()->isEntryBlock())
      continue;
    APInt offset(64, 0);
    Value *base =
        load->getPointerOperand()->stripAndAccumulateConstantOffsets(layout, offset, true);
    if (!isa<Argument>(base) || cast<Argument>(base)->getArgNo() != 0) continue;
    Value *&value = loaded[{offset.getZExtValue(), load->getType()}];
    if (!value) {
      LoadInst *early =
          entry.CreateLoad(load->getType(), entry.CreatePtrAdd(base, entry.getInt(offset)));
      early->copyMetadata(*load);
      value = early;
    }
    load->replaceAllUsesWith(value);
    load->eraseFromParent();
  }
}

} // namespace

void legalise(Module &module) {
  runPasses(module, "function(lower-switch)");
  for (Function &function : definitionsOf(module)) {
    loadContextOnce(function);
    Legaliser(function).run();
  }
  runPasses(module, "function(dce)");
}

} // namespace cuweft::jit
