// The primitives, for lanes that are all present.
#include "jit/ir/inspect.h"
#include "jit/warp/warp_builder.h"

using namespace llvm;

namespace cuweft::jit {
namespace {

using abi::Exchange;

Value *exchangeRow(WarpBuilder &builder, size_t row, unsigned index = 0) {
  return builder.offset(builder.exchangeOf(builder.warp), row + index * sizeof Exchange::value);
}

Value *loadRow(WarpBuilder &builder, Type *element, Value *row) {
  return builder.CreateAlignedLoad(WarpBuilder::wide(element), row, Align(64));
}

void exchangeInDevice(WarpBuilder &builder, CallInst &call, abi::Wait operation) {
  postOperands(builder, call);
  builder.callBack(
      offsetof(abi::Callbacks, exchange),
      {builder.context(), builder.warp, builder.mask, builder.getInt32(unsigned(operation))});
  fetchResult(builder, call);
}

void emitRead(WarpBuilder &builder, CallInst &call, const Rendezvous &read) {
  Value *values = builder.vector(read.value);
  const Shape source = builder.shapeOf(read.argument);
  if (source.isUniform()) {
    Value *lane = builder.CreateAnd(builder.inLane(read.argument, 0), kWarpSize - 1);
    return builder.defineUniform(call, builder.CreateExtractElement(values, lane));
  }
  if (source.isConstant()) {
    const auto order =
        map_to_vector(source.lanes, [](uint64_t lane) { return int(lane % kWarpSize); });
    return builder.define(call, {builder.CreateShuffleVector(values, order)});
  }
  builder.define(call, {builder.permuted(values, builder.CreateAnd(builder.vector(read.argument),
                                                                   kWarpSize - 1))});
}

void emitBallot(WarpBuilder &builder, CallInst &call, const Rendezvous &ballot) {
  Value *votes = builder.CreateAnd(builder.truthOf(ballot.value), builder.mask);
  if (builder.shapeOf(ballot.members).isUniform())
    builder.defineUniform(call, builder.CreateAnd(votes, builder.inLane(ballot.members, 0)));
  else
    builder.define(call, {builder.CreateAnd(builder.splat(votes), builder.vector(ballot.members))});
}

void emitReduction(WarpBuilder &builder, CallInst &call, const Rendezvous &reduce) {
  if (!builder.shapeOf(reduce.members).isUniform())
    return exchangeInDevice(builder, call, reduce.wait);
  struct Reduction {
    Intrinsic::ID intrinsic;
    uint32_t identity;
  };
  // In the order of abi::WarpReduction.
  constexpr Reduction kReductions[] = {
      {Intrinsic::vector_reduce_add, 0},
      {Intrinsic::vector_reduce_smin, 0x7fffffff},
      {Intrinsic::vector_reduce_smax, 0x80000000},
      {Intrinsic::vector_reduce_umin, ~0U},
      {Intrinsic::vector_reduce_umax, 0},
      {Intrinsic::vector_reduce_and, ~0U},
      {Intrinsic::vector_reduce_or, 0},
      {Intrinsic::vector_reduce_xor, 0},
  };
  const auto [intrinsic, identity] = kReductions[constantArgument(call, 2)];
  Value *members = builder.CreateAnd(builder.inLane(reduce.members, 0), builder.mask);
  Value *values = builder.CreateSelect(builder.lanesOf(members), builder.vector(reduce.value),
                                       builder.splat(builder.getInt32(identity)));
  builder.defineUniform(call, builder.CreateUnaryIntrinsic(intrinsic, values));
}

void emitRendezvous(WarpBuilder &builder, CallInst &call, const Rendezvous &rendezvous) {
  if (rendezvous.wait == abi::Wait::Service)
    return exchangeInDevice(builder, call, rendezvous.wait);
  if (call.use_empty()) return;
  switch (rendezvous.wait) {
  case abi::Wait::Read: return emitRead(builder, call, rendezvous);
  case abi::Wait::Ballot: return emitBallot(builder, call, rendezvous);
  case abi::Wait::Reduce: return emitReduction(builder, call, rendezvous);
  case abi::Wait::ActiveMask: return builder.defineUniform(call, builder.mask);
  default: return exchangeInDevice(builder, call, rendezvous.wait);
  }
}

void emitRank(WarpBuilder &builder, CallInst &call) {
  Value *first = builder.CreateMul(builder.warp, builder.getInt32(kWarpSize));
  if (!builder.shapeOf(&call).isVarying()) return builder.define(call, {first});
  Value *lanes = builder.laneConstants(call.getType(), forLanes(std::identity()));
  builder.define(call, {builder.CreateAdd(builder.splat(first), lanes)});
}

void emitRequire(WarpBuilder &builder, CallInst &call) {
  Value *holds = builder.shapeOf(call.getOperand(0)).isUniform()
                     ? builder.inLane(call.getOperand(0), 0)
                     : builder.areAllActiveIn(builder.truthOf(call.getOperand(0)));
  builder.faultUnless(holds, call.getOperand(1));
}

} // namespace

void postOperands(WarpBuilder &builder, Instruction &call) {
  const auto post = [&](Value *operand, size_t row, unsigned index = 0) {
    if (!operand) return;
    builder.storeActive(
        builder.CreateZExt(builder.vector(operand), WarpBuilder::wide(builder.getInt32Ty())),
        exchangeRow(builder, row, index));
  };
  const Rendezvous rendezvous = *rendezvousOf(call);
  post(rendezvous.members, offsetof(Exchange, members));
  post(rendezvous.value, offsetof(Exchange, value));
  post(rendezvous.argument, offsetof(Exchange, argument));
  if (rendezvous.wait == abi::Wait::Service)
    for (const auto &[index, word] : enumerate(drop_begin(cast<CallInst>(call).args(), 2)))
      post(word, offsetof(Exchange, words), index);
}

void fetchResult(WarpBuilder &builder, Instruction &call) {
  if (call.use_empty()) return;
  Value *results = exchangeRow(builder, offsetof(Exchange, result));
  Type *type = call.getType();
  if (builder.shapeOf(&call).isVarying())
    return builder.define(call, {loadRow(builder, type, results)});
  builder.defineUniform(
      call, builder.CreateLoad(type, builder.CreateGEP(type, results, builder.lowestActiveLane())));
}

void emitService(WarpBuilder &builder, Value *service, ArrayRef<Value *> words) {
  for (const auto &[index, word] : enumerate(words))
    builder.CreateAlignedStore(builder.CreateZExt(word, WarpBuilder::wide(builder.getInt64Ty())),
                               builder.serviceWord(index), Align(64));
  builder.serve(builder.warp, builder.mask, service);
}

void emitPrimitive(WarpBuilder &builder, CallInst &call) {
  if (const auto rendezvous = rendezvousOf(call)) return emitRendezvous(builder, call, *rendezvous);
  const auto defineAsRow = [&](Value *row) {
    builder.define(call, {loadRow(builder, call.getType(), row)});
  };
  switch (*primitiveOf(&call)) {
  case Primitive::ThreadRank: return emitRank(builder, call);
  case Primitive::BlockValue:
  case Primitive::SymbolAddress: return builder.defineUniform(call, builder.valueOfLaunch(call));
  case Primitive::WarpServiceResult:
    return defineAsRow(exchangeRow(builder, offsetof(Exchange, words), constantArgument(call, 0)));
  case Primitive::Parameter: return emitParameter(builder, call);
  case Primitive::Return: return emitReturn(builder, call);
  case Primitive::Result: return emitResult(builder, call);
  case Primitive::Exit: return;
  case Primitive::Require: return emitRequire(builder, call);
  case Primitive::Service:
    if (emitLoggedEvent(builder, call)) return;
    emitService(
        builder, call.getOperand(0),
        map_to_vector(drop_begin(call.args()), [&](Value *word) { return builder.vector(word); }));
    return defineAsRow(builder.serviceWord(0));
  case Primitive::ServiceResult: return defineAsRow(builder.serviceWord(constantArgument(call, 0)));
  default: report_fatal_error("a primitive has outlived the pass that removes it");
  }
}

} // namespace cuweft::jit
