#include "ptx/contraction.h"

namespace cuweft::ptx {
namespace {

bool mayContract(const Mnemonic &mnemonic, Operation operation) {
  return mnemonic.operation == operation && !mnemonic.has("rn") && !mnemonic.has("rz") &&
         !mnemonic.has("rm") && !mnemonic.has("rp");
}

bool definesOneRegister(const Instruction &instruction) {
  return instruction.guard == kNoIndex && instruction.operands[0].kind == Operand::Kind::Register;
}

class ProductFinder {
public:
  explicit ProductFinder(const Function &function) : registers_(function.registers.size()) {
    std::vector<bool> isLabelled(function.body.size() + 1);
    for (const uint32_t position : function.labels) isLabelled[position] = true;
    for (const Operand &result : function.results) read(result, nullptr);
    for (size_t position = 0; position < function.body.size(); ++position) {
      if (isLabelled[position]) {
        leaveBlock();
        ++run_;
      }
      visit(function.body[position]);
    }
    leaveBlock();
    for (const auto &[index, product] : leftBehind_)
      if (registers_[index].isReadAcrossLabel) products.erase(product);
  }

  std::unordered_set<const Instruction *> products;

private:
  struct Register {
    uint32_t writtenInRun = 0;
    const Instruction *product = nullptr; // What it was given then, if that is a product.
    bool isReadAcrossLabel = false;
  };

  const Instruction *productIn(const Operand &operand) const {
    if (operand.kind != Operand::Kind::Register) return nullptr;
    const Register &source = registers_[operand.index];
    return source.writtenInRun == run_ ? source.product : nullptr;
  }

  static bool agree(const Mnemonic &a, const Mnemonic &b) {
    return a.types == b.types && a.has("ftz") == b.has("ftz");
  }

  // The product that the instruction makes or passes on.
  const Instruction *productOf(const Instruction &instruction) const {
    const Mnemonic &mnemonic = *instruction.mnemonic;
    if (mayContract(mnemonic, Operation::FloatMultiply))
      return definesOneRegister(instruction) && !mnemonic.has("sat") ? &instruction : nullptr;
    const bool negates = mnemonic.has("neg") && isFloat(mnemonic.types[0]);
    if ((!negates && mnemonic.operation != Operation::Move) || !definesOneRegister(instruction))
      return nullptr;
    const Instruction *source = productIn(instruction.operands[1]);
    return source && (!negates || agree(mnemonic, *source->mnemonic)) ? source : nullptr;
  }

  void read(const Operand &operand, const Mnemonic *sum) {
    for (const Operand &element : operand.elements) read(element, nullptr);
    if (operand.kind != Operand::Kind::Register) return;
    if (registers_[operand.index].writtenInRun != run_)
      registers_[operand.index].isReadAcrossLabel = true;
    if (const Instruction *product = productIn(operand);
        product && !(sum && agree(*sum, *product->mnemonic)))
      products.erase(product);
  }

  void visit(const Instruction &instruction) {
    const Mnemonic &mnemonic = *instruction.mnemonic;
    const Instruction *const product = productOf(instruction);
    const bool overwrites = !mnemonic.operands.empty() && mnemonic.operands[0].isResult &&
                            definesOneRegister(instruction);
    // Any other result counts as a use of what the register held.
    if (!product || product == &instruction)
      for (size_t i = overwrites; i < instruction.operands.size(); ++i)
        read(instruction.operands[i],
             i > 0 && mayContract(mnemonic, Operation::FloatAdd) ? &mnemonic : nullptr);
    if (product == &instruction) products.insert(product);
    if (overwrites) {
      Register &target = registers_[instruction.operands[0].index];
      target = {run_, product, target.isReadAcrossLabel};
      if (product) holders_.push_back(instruction.operands[0].index);
    }
    if (mnemonic.operation == Operation::Branch || mnemonic.operation == Operation::IndexedBranch ||
        mnemonic.operation == Operation::Return)
      leaveBlock();
  }

  void leaveBlock() {
    for (const uint32_t index : holders_)
      if (registers_[index].product) leftBehind_.emplace_back(index, registers_[index].product);
    holders_.clear();
  }

  std::vector<Register> registers_;
  uint32_t run_ = 1;              // Counts the labels passed.
  std::vector<uint32_t> holders_; // Registers that were given a product in this block.
  std::vector<std::pair<uint32_t, const Instruction *>> leftBehind_;
};

} // namespace

std::unordered_set<const Instruction *> findFusibleProducts(const Function &function) {
  return ProductFinder(function).products;
}

} // namespace cuweft::ptx
