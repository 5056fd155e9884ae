// Every claim of the shape rules is tried against the values that the lanes really have.
#include "jit/warp/shape_rules.h"

#include <gtest/gtest.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/NoFolder.h>

#include <random>

namespace cuweft::jit {
namespace {

using namespace llvm;

// A shape, and one set of values that has it.
struct Sample {
  Shape shape;
  LaneWords values;
};

bool describes(const Shape &shape, const LaneWords &values) {
  if (shape.isVarying()) return true;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    const uint64_t base = values[lane - lane % shape.groupSize()];
    if (lowBits(base + shape.offset(lane), shape.bits) != values[lane]) return false;
    if (lowBits(values[lane] - shape.lanes[lane], shape.known)) return false;
  }
  return true;
}

class ShapeRules : public testing::Test {
protected:
  // Narrow, so that wrapping is common.
  static constexpr unsigned kBits = 8;

  ShapeRules() {
    Type *type = builder_.getIntNTy(kBits);
    function_ = Function::Create(FunctionType::get(type, {type, type}, false),
                                 Function::ExternalLinkage, "f", module_);
    builder_.SetInsertPoint(BasicBlock::Create(context_, "", function_));
  }

  unsigned below(unsigned end) { return random_() % end; }

  Sample sample() {
    const unsigned known = below(kBits + 3), groups = known >= kBits ? 1 : 1 << below(3);
    const unsigned first = below(2) ? 1 << below(kBits) : below(256);
    const unsigned stride = below(2) ? 0 : below(5) - 1, shift = below(6), period = 4 << below(4);
    const LaneWords lanes =
        forLanes([&](unsigned lane) { return first + (lane >> shift) % period * stride; });
    const Shape shape = Shape::affine(groups, kBits, known, lanes);
    uint64_t base = 0;
    return {shape, forLanes([&](unsigned lane) {
              if (lane % shape.groupSize() == 0) base = below(256) << shape.known;
              return lowBits(base + shape.lanes[lane], kBits);
            })};
  }

  // Returns how often the rules found a pattern.
  unsigned check(Value *value) {
    auto &operation = *cast<Instruction>(value);
    unsigned found = 0;
    for (unsigned trial = 0; trial < 400; ++trial) {
      std::vector<Sample> samples;
      std::vector<Shape> shapes;
      while (samples.size() < operation.getNumOperands())
        shapes.push_back(samples.emplace_back(sample()).shape);
      bool defined = true;
      const LaneWords results = forLanes([&](unsigned lane) {
        SmallVector<Constant *> operands;
        for (const Sample &each : samples)
          operands.push_back(builder_.getIntN(kBits, each.values[lane]));
        const auto *result = dyn_cast<ConstantInt>(
            ConstantFoldInstOperands(&operation, operands, module_.getDataLayout()));
        defined &= result != nullptr;
        return result ? result->getZExtValue() : 0;
      });
      const Shape shape = shapeOfOperation(operation, shapes, Shape::kMostGroups);
      EXPECT_TRUE(!defined || describes(shape, results))
          << operation.getOpcodeName() << ", trial " << trial;
      found += defined && !shape.isVarying();
    }
    return found;
  }

  LLVMContext context_;
  Module module_{"test", context_};
  IRBuilder<NoFolder> builder_{context_};
  Function *function_;
  std::mt19937 random_{1}; // NOLINT(bugprone-random-generator-seed): the same trials every run
};

TEST_F(ShapeRules, HoldForArithmetic) {
  using I = Instruction;
  for (const auto opcode : {I::Add, I::Sub, I::Mul, I::UDiv, I::URem, I::SDiv, I::Shl, I::LShr,
                            I::AShr, I::And, I::Or, I::Xor})
    EXPECT_GT(check(builder_.CreateBinOp(opcode, function_->getArg(0), function_->getArg(1))), 0U);
}

TEST_F(ShapeRules, HoldForComparisons) {
  for (const auto predicate : ICmpInst::predicates())
    EXPECT_GT(check(builder_.CreateICmp(predicate, function_->getArg(0), function_->getArg(1))),
              0U);
}

TEST_F(ShapeRules, HoldForChangesOfWidth) {
  EXPECT_GT(check(builder_.CreateZExt(function_->getArg(0), builder_.getInt64Ty())), 0U);
  EXPECT_GT(check(builder_.CreateSExt(function_->getArg(0), builder_.getInt32Ty())), 0U);
  EXPECT_GT(check(builder_.CreateTrunc(function_->getArg(0), builder_.getIntNTy(3))), 0U);
}

TEST_F(ShapeRules, AMeetDescribesBothSides) {
  for (unsigned trial = 0; trial < 5000; ++trial) {
    const Sample a = sample(), b = sample();
    const Shape either = meet(a.shape, b.shape, Shape::kMostGroups);
    ASSERT_TRUE(describes(either, a.values) && describes(either, b.values)) << trial;
  }
}

} // namespace
} // namespace cuweft::jit
