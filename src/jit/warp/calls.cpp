#include "jit/warp/calls.h"

#include "jit/ir/call_graph.h"
#include "jit/ir/inspect.h"
#include "jit/warp/warp_builder.h"

using namespace llvm;

namespace cuweft::jit {
namespace {

// A mailbox has a cell for each parameter, and then for each result. Recursion needs no more, as
// a cell is read before the same lanes can write it again.
constexpr uint32_t kWidestPiece = 16, kCellBytes = kWarpSize * kWidestPiece;

class Mailbox {
public:
  Mailbox(WarpBuilder &builder, const Function &owner)
      : builder_(builder), callee_(builder.plan.callees.find(&owner)->second) {}

  const Callee &callee() const { return callee_; }
  unsigned cellOfResult(unsigned index) const { return callee_.parameters.size() + index; }

  Value *load(Type *type, unsigned cell, unsigned part = 0) {
    return marked(builder_.CreateAlignedLoad(type, pointerTo(cell, part), Align(kWidestPiece)));
  }
  void store(Value *value, unsigned cell, unsigned part = 0) {
    marked(builder_.CreateAlignedStore(value, pointerTo(cell, part), Align(kWidestPiece)));
  }

private:
  Value *pointerTo(unsigned cell, unsigned part) {
    return builder_.offset(builder_.warpMemory,
                           callee_.mailbox + cell * kCellBytes + part * kWidestPiece);
  }
  Instruction *marked(Instruction *access) {
    builder_.markSpace(access, kFrameSpace);
    return access;
  }

  WarpBuilder &builder_;
  const Callee &callee_;
};

} // namespace

uint32_t mailboxBytes(Function &function) {
  uint32_t cells = function.arg_size();
  for (Instruction *exit : callsOf(function, Primitive::Return))
    cells += cast<CallInst>(exit)->arg_size();
  return cells * kCellBytes;
}

Value *emitCall(WarpBuilder &builder, CallInst &call) {
  Mailbox mailbox(builder, *calleeOf(call));
  for (const auto &[cell, argument, shape] : enumerate(call.args(), mailbox.callee().parameters))
    for (const auto &[index, part] : enumerate(builder.partsAs(argument, shape)))
      mailbox.store(part, cell, index);
  Value *start = builder.CreateAdd(builder.level, builder.getInt32(abi::kPointsPerLevel));
  return builder.CreateCall(mailbox.callee().step,
                            {builder.context(), builder.warp, start, builder.mask});
}

void emitParameter(WarpBuilder &builder, CallInst &call) {
  Mailbox mailbox(builder, *call.getFunction());
  const unsigned cell = constantArgument(call, 0);
  const Shape shape = builder.shapeOf(&call);
  if (shape.isVarying())
    return builder.define(call, {mailbox.load(WarpBuilder::varyingPart(call.getType()), cell)});
  Parts parts;
  while (parts.size() < shape.groups)
    parts.push_back(mailbox.load(call.getType(), cell, parts.size()));
  builder.define(call, parts);
}

void emitReturn(WarpBuilder &builder, CallInst &call) {
  Mailbox mailbox(builder, *call.getFunction());
  for (const auto &[index, result] : enumerate(call.args())) {
    const unsigned cell = mailbox.cellOfResult(index);
    Value *part = builder.partsAs(result, Shape::varying()).front();
    // Other lanes may have returned earlier, and be parked until their caller resumes.
    if (call.getFunction()->hasFnAttribute(kWaitsAttribute))
      part = builder.blend(builder.mask, part, mailbox.load(part->getType(), cell));
    mailbox.store(part, cell);
  }
  builder.CreateStore(builder.mask, builder.outcome);
}

void emitResult(WarpBuilder &builder, CallInst &call) {
  Mailbox mailbox(builder, *cast<Function>(call.getOperand(0)));
  builder.define(call, {mailbox.load(WarpBuilder::varyingPart(call.getType()),
                                     mailbox.cellOfResult(constantArgument(call, 1)))});
}

} // namespace cuweft::jit
