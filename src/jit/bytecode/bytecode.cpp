#include "jit/bytecode/bytecode.h"

#include "jit/bytecode/code_builder.h"
#include "jit/bytecode/legalise.h"
#include "jit/ir/call_graph.h"
#include "jit/ir/inspect.h"

#include <fmt/format.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

using namespace llvm;

namespace cuweft::jit {
namespace {

// Calls visit(function, its code) for each in turn, until that returns false.
template <class Visit> void forEachCode(Module &module, ModuleTables &tables, Visit visit) {
  legalise(module);
  for (const auto &[index, function] : enumerate(definitionsOf(module)))
    tables.functions[&function] = index;
  for (Function &function : definitionsOf(module)) {
    VirtualCode code = selectInstructions(function, tables);
    removeCopies(code);
    allocateFrame(code);
    if (!visit(function, code)) return;
  }
}

Value *loadFromFrame(IRBuilder<> &builder, Type *type, Value *pointer) {
  Type *held = type;
  if (type->isIntOrIntVectorTy() && !CodeBuilder::isMask(type))
    held = type->getWithNewBitWidth(8 * CodeBuilder::elementBytes(type));
  return builder.CreateTrunc(builder.CreateAlignedLoad(held, pointer, Align(8)), type);
}

// Makes a copy of the function with a new entry, which takes what is live at the header from the
// interpreter's frame. Its variables stay where they are, as their addresses are such values.
Function &enterAt(Function &old, BasicBlock *header, const VirtualCode &code) {
  IRBuilder<> builder(old.getContext());
  // Only a definition that dominates the header can be live there.
  const DominatorTree dominators(old);
  SmallVector<Instruction *> earlier;
  for (const auto *node = dominators[header]->getIDom(); node; node = node->getIDom())
    append_range(earlier, make_pointer_range(*node->getBlock()));

  Function &function =
      *Function::Create(FunctionType::get(builder.getInt64Ty(), builder.getPtrTy(), false),
                        Function::InternalLinkage, "continuation", old.getParent());
  function.addFnAttrs(AttrBuilder(old.getContext(), old.getAttributes().getFnAttrs()));
  ValueToValueMapTy copies;
  BasicBlock *entry = BasicBlock::Create(old.getContext(), "entry", &function);
  builder.SetInsertPoint(entry);
  const auto fetch = [&](Value *value) -> Value * {
    const auto place = code.places.find(value);
    if (place == code.places.end()) return PoisonValue::get(value->getType());
    return loadFromFrame(builder, value->getType(),
                         builder.CreateConstGEP1_32(builder.getInt8Ty(), function.getArg(0),
                                                    code.offsetOf(place->second)));
  };
  for (Argument &argument : old.args()) copies[&argument] = fetch(&argument);
  SmallVector<BasicBlock *> blocks;
  for (BasicBlock &block : old)
    copies[&block] = blocks.emplace_back(CloneBasicBlock(&block, copies, "", &function));
  remapInstructionsInBlocks(blocks, copies);
  builder.SetInsertPoint(builder.CreateBr(cast<BasicBlock>(copies[header])));

  for (PHINode &phi : header->phis()) cast<PHINode>(copies[&phi])->addIncoming(fetch(&phi), entry);
  for (Instruction *original : earlier) {
    auto *value = cast<Instruction>(copies[original]);
    if (!value->isUsedOutsideOfBlock(value->getParent())) continue;
    assert(!value->getType()->isStructTy());
    SSAUpdater updater;
    updater.Initialize(value->getType(), value->getName());
    updater.AddAvailableValue(value->getParent(), value);
    updater.AddAvailableValue(entry, fetch(original));
    for (Use &use : make_early_inc_range(value->uses())) updater.RewriteUseAfterInsertions(use);
  }
  for (Instruction *exit : instructionsWhere(function, IsaPred<ReturnInst>)) {
    builder.SetInsertPoint(exit);
    builder.CreateRet(exit->getNumOperands()
                          ? builder.CreateZExt(exit->getOperand(0), builder.getInt64Ty())
                          : builder.getInt64(0));
    exit->eraseFromParent();
  }
  EliminateUnreachableBlocks(function);
  return function;
}

} // namespace

void generateBytecode(Function &entry, abi::bytecode::Program &program) {
  ModuleTables tables;
  forEachCode(*entry.getParent(), tables, [&](Function &, const VirtualCode &code) {
    program.functions.push_back(
        {uint32_t(program.instructions.size()), uint32_t(code.instructions.size()),
         uint32_t(program.constants.size()), uint32_t(code.constants.size()), code.frameBytes});
    program.constants += code.constants;
    for (auto [instruction, result, a, b, c] : code.instructions) {
      for (const auto &[field, place] : {std::pair(&instruction.result, result),
                                         {&instruction.a, a},
                                         {&instruction.b, b},
                                         {&instruction.c, c}})
        if (place.index != VirtualCode::kNone) *field = code.offsetOf(place);
      program.instructions.push_back(instruction);
    }
    return true;
  });
  program.header.entry = tables.functions.at(&entry);
  program.data = std::move(tables.data);
}

Function &makeContinuation(Module &module, uint32_t loop) {
  ModuleTables tables;
  Function *continuation = nullptr;
  forEachCode(module, tables, [&](Function &function, const VirtualCode &code) {
    if (loop >= tables.loops) return true;
    continuation = &enterAt(function, code.loopHeaders.end()[int64_t(loop) - tables.loops], code);
    return false;
  });
  assert(continuation);
  return *continuation;
}

std::string disassemble(const abi::bytecode::Program &program) {
  constexpr const char *kOperations[] = {
#define X(name) #name,
      CUWEFT_BYTECODE_OPERATIONS(X)
#undef X
  };
  constexpr const char *kTypes[] = {"u8",  "u16", "u32",  "u64", "u128", "s8", "s16",
                                    "s32", "s64", "s128", "f16", "f32",  "f64"};
  std::string text;
  for (const auto &[index, function] : enumerate(program.functions)) {
    text += fmt::format("function {}, with a frame of {} bytes\n", index, function.frameBytes);
    for (const auto &[position, code] :
         enumerate(ArrayRef(program.instructions)
                       .slice(function.firstInstruction, function.instructions)))
      text += fmt::format("{:6}  {} = {}.{}{} {}, {}, {}; immediate {}, {} bytes\n", position,
                          code.result, kOperations[unsigned(code.operation)],
                          kTypes[unsigned(code.type)], code.isVector ? ".vector" : "", code.a,
                          code.b, code.c, code.immediate, code.bytes);
  }
  return text;
}

} // namespace cuweft::jit
