#include "prof/count/kernel_table.h"

#include "ptx/contraction.h"

#include <algorithm>

namespace cuweft::prof {
namespace {

using abi::EventKind;
using ptx::Instruction;
using ptx::Operand;
using ptx::Operation;

Step::Role roleOf(const ptx::Mnemonic &mnemonic) {
  if (std::ranges::count(mnemonic.spaces, ptx::Space::Parameter)) return Step::Role::Other;
  switch (mnemonic.operation) {
  case Operation::BulkCopy:
  case Operation::TensorLoad:
  case Operation::TensorStore: return Step::Role::BulkCopy;
  case Operation::WarpgroupProduct: return Step::Role::AsyncProduct;
  case Operation::Sample: return Step::Role::Texture;
  case Operation::LoadFragment:
  case Operation::LoadMatrix:
  case Operation::Load: return Step::Role::Load;
  case Operation::Store:
  case Operation::Atomic:
  case Operation::CompareAndSwap: return Step::Role::Store;
  case Operation::BlockBarrier:
  case Operation::CountingBarrier:
  case Operation::ClusterBarrier: return Step::Role::Barrier;
  case Operation::Branch:
  case Operation::IndexedBranch: return Step::Role::Branch;
  default: return Step::Role::Other;
  }
}

std::optional<Metric> arithmeticOf(Operation operation, const ptx::Mnemonic &mnemonic) {
  const auto either = [&](Metric narrow, Metric wide) -> std::optional<Metric> {
    if (mnemonic.types[0] == ptx::Type::F32) return narrow;
    return mnemonic.types[0] == ptx::Type::F64 ? std::optional(wide) : std::nullopt;
  };
  switch (operation) {
  case Operation::FloatAdd: return either(Metric::FloatAdds, Metric::DoubleAdds);
  case Operation::FloatMultiply: return either(Metric::FloatProducts, Metric::DoubleProducts);
  case Operation::FusedMultiplyAdd: return either(Metric::FloatFmas, Metric::DoubleFmas);
  default: return std::nullopt;
  }
}

class TableBuilder {
public:
  TableBuilder(KernelTable &table, const analysis::Kernel &kernel, std::span<const abi::Site> sites)
      : table(table), kernel_(kernel) {
    std::map<uint32_t, uint32_t> firstSteps;
    for (const abi::Site &site : sites) {
      const auto [first, isNew] = firstSteps.try_emplace(site.function, table.steps.size());
      if (isNew) addFunction(kernel.module.functions[site.function]);
      const uint32_t step = first->second + site.instruction;
      if (site.kind == EventKind::Reached) startsBlock_[step] = true;
      if (site.kind == EventKind::Guard) table.steps[step].guardSite = table.sites.size();
      table.sites.push_back({site, step, step});
    }
    if (!sites.empty()) startsBlock_.back() = true;
    for (KernelTable::Site &site : table.sites)
      if (site.facts.kind == EventKind::Reached)
        site.endStep = std::find(startsBlock_.begin() + site.step + 1, startsBlock_.end(), true) -
                       startsBlock_.begin();
  }

  KernelTable &table;

private:
  void addFunction(const ptx::Function &function) {
    const size_t first = table.steps.size();
    for (const Instruction &instruction : function.body)
      table.steps.push_back(stepFor(function, instruction));
    const std::span steps = std::span(table.steps).subspan(first);

    // Code that cannot be reached has no site to end the block before it.
    startsBlock_.resize(table.steps.size() + 1);
    startsBlock_[first] = true;
    for (const uint32_t label : function.labels) startsBlock_[first + label] = true;

    fuseProducts(function, steps);
    table.registers += function.registers.size();
  }

  Step stepFor(const ptx::Function &function, const Instruction &instruction) {
    const ptx::Mnemonic &mnemonic = *instruction.mnemonic;
    Step step{roleOf(mnemonic), costOf(mnemonic), arithmeticOf(mnemonic.operation, mnemonic)};
    step.line = lineOf(function, instruction);
    step.isReduction = mnemonic.operation != Operation::CompareAndSwap && !mnemonic.has("exch") &&
                       kernel_.functions.at(&function).useOf(instruction) == analysis::Use::Dead;
    step.isCombinable = mnemonic.operation == Operation::Atomic && !mnemonic.has("exch") &&
                        !isFloat(mnemonic.types[0]);
    if (instruction.guard != ptx::kNoIndex)
      step.sources.push_back(table.registers + instruction.guard);
    for (size_t i = 0; i < instruction.operands.size(); ++i) {
      const bool isResult = i < mnemonic.operands.size() && mnemonic.operands[i].isResult;
      addRegisters(instruction.operands[i], isResult ? step.results : step.sources);
    }
    return step;
  }

  void addRegisters(const Operand &operand, std::vector<uint32_t> &registers) const {
    if (operand.kind == Operand::Kind::Register)
      registers.push_back(table.registers + operand.index);
    for (const Operand &element : operand.elements) addRegisters(element, registers);
  }

  uint32_t lineOf(const ptx::Function &function, const Instruction &instruction) {
    const auto place = kernel_.locate(function, &instruction - function.body.data());
    const SourceLine line{place.file, place.file.empty() ? instruction.line : place.line};
    const auto [known, isNew] = lineIndexes_.try_emplace(line, table.lines.size());
    if (isNew) table.lines.push_back(line);
    return known->second;
  }

  // A sum absorbs the first of its operands that is a fusible product.
  static void fuseProducts(const ptx::Function &function, std::span<Step> steps) {
    const auto fusible = ptx::findFusibleProducts(function);
    std::map<uint32_t, Step *> products; // By the register that holds one.
    for (size_t i = 0; i < steps.size(); ++i) {
      Step &step = steps[i];
      const ptx::Mnemonic &mnemonic = *function.body[i].mnemonic;
      Step *product = nullptr;
      for (const uint32_t source : step.sources)
        if (!product) product = products[source];
      if (product && mnemonic.operation == Operation::FloatAdd) {
        step.arithmetic = arithmeticOf(Operation::FusedMultiplyAdd, mnemonic);
        product->arithmetic.reset();
        product->cost = {};
        product = nullptr;
      }
      if (fusible.contains(&function.body[i])) product = &step;
      for (const uint32_t result : step.results) products[result] = product;
    }
  }

  const analysis::Kernel &kernel_;
  std::vector<bool> startsBlock_;
  std::map<SourceLine, uint32_t> lineIndexes_;
};

} // namespace

KernelTable::KernelTable(const analysis::Kernel &kernel, std::span<const abi::Site> given) {
  const TableBuilder builder(*this, kernel, given);
}

} // namespace cuweft::prof
