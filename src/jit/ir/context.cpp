#include "jit/ir/context.h"

#include "abi/bytecode.h"
#include "jit/ir/call_graph.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cuweft::jit {

using abi::BlockContext;
using abi::Callbacks;
using abi::Wait;

Function *createContextFunction(Module &module, const Twine &name, Type *result,
                                ArrayRef<Type *> parameters) {
  SmallVector<Type *> all{PointerType::getUnqual(module.getContext())};
  append_range(all, parameters);
  Function *function = Function::Create(FunctionType::get(result, all, false),
                                        Function::InternalLinkage, name, module);
  function->getArg(0)->setName("context");
  function->addDereferenceableParamAttr(0, sizeof(BlockContext));
  function->addParamAttr(
      0, Attribute::getWithAlignment(module.getContext(), Align(alignof(BlockContext))));
  function->setDoesNotThrow();
  function->setUWTableKind(UWTableKind::Default);
  function->addFnAttr(Attribute::NullPointerIsValid);
  return function;
}

void exportKernel(Function &entry, const abi::KernelInfo &info, StringRef note) {
  Module &module = *entry.getParent();
  IRBuilder<> builder(module.getContext());
  Constant *value = ConstantStruct::getAnon({
      builder.getInt32(unsigned(info.execution)),
      builder.getInt32(info.localBytes),
      builder.getInt32(info.frameBytes),
      builder.getInt32(info.scalarBytes),
      builder.getInt32(info.stackBytes),
      &entry,
      builder.CreateGlobalString(note, "note", 0, &module),
  });
  module.insertGlobalVariable(new GlobalVariable(
      value->getType(), true, GlobalValue::ExternalLinkage, value, abi::kKernelInfoSymbol));
}

void exportFunctions(ArrayRef<Function *> functions) {
  PointerType *pointer = functions.front()->getType();
  const auto entries = map_to_vector(functions, [&](Function *function) -> Constant * {
    if (function->getCallingConv() == CallingConv::C) return function;
    return ConstantPointerNull::get(pointer);
  });
  Constant *table = ConstantArray::get(ArrayType::get(pointer, entries.size()), entries);
  functions.front()->getParent()->insertGlobalVariable(
      new GlobalVariable(table->getType(), true, GlobalValue::ExternalLinkage, table,
                         abi::bytecode::kFunctionsSymbol));
}

std::optional<Rendezvous> rendezvousOf(const Instruction &instruction) {
  if (const Function *callee = calleeOf(instruction))
    return callee->hasFnAttribute(kWaitsAttribute) ? std::optional(Rendezvous{Wait::Call})
                                                   : std::nullopt;
  const auto primitive = primitiveOf(&instruction);
  if (!primitive) return std::nullopt;
  const auto operand = [&](unsigned index) { return instruction.getOperand(index); };
  const auto isZero = [&](unsigned index) {
    return isa<Constant>(operand(index)) && cast<Constant>(operand(index))->isNullValue();
  };
  Value *allLanes = Constant::getAllOnesValue(Type::getInt32Ty(instruction.getContext()));
  switch (*primitive) {
  case Primitive::Barrier:
    if (isZero(0) && isZero(1) && isZero(2) && instruction.use_empty())
      return Rendezvous{Wait::BlockBarrier};
    return Rendezvous{Wait::Barrier, operand(1), operand(2), operand(0)};
  case Primitive::BarrierArrive:
    return Rendezvous{Wait::BarrierArrive, operand(1), nullptr, operand(0)};
  case Primitive::ClusterArrive: return Rendezvous{Wait::ClusterArrive};
  case Primitive::ClusterWait: return Rendezvous{Wait::ClusterWait};
  case Primitive::WarpRead: return Rendezvous{Wait::Read, operand(0), operand(1), operand(2)};
  case Primitive::WarpBallot: return Rendezvous{Wait::Ballot, operand(0), operand(1)};
  case Primitive::WarpMatch: return Rendezvous{Wait::Match, operand(0), operand(1)};
  case Primitive::WarpReduce: return Rendezvous{Wait::Reduce, operand(0), operand(1), operand(2)};
  case Primitive::LockstepRead: return Rendezvous{Wait::Read, allLanes, operand(0), operand(1)};
  case Primitive::WarpService: return Rendezvous{Wait::Service, allLanes, operand(0), operand(1)};
  case Primitive::ActiveMask: return Rendezvous{Wait::ActiveMask};
  case Primitive::Pause: return Rendezvous{Wait::Yield};
  default: return std::nullopt;
  }
}

std::optional<Wait> waitOf(const Instruction &instruction) {
  const auto rendezvous = rendezvousOf(instruction);
  if (!rendezvous || rendezvous->wait == Wait::ActiveMask) return std::nullopt;
  // Aligned operations follow a ballot, which has gathered the lanes.
  const auto primitive = primitiveOf(&instruction);
  if (primitive == Primitive::LockstepRead || primitive == Primitive::WarpService)
    return std::nullopt;
  return rendezvous->wait;
}

bool mayLeaveItsCall(Instruction &instruction) {
  return waitOf(instruction) || primitiveOf(&instruction) == Primitive::Exit;
}

Value *ContextBuilder::offset(Value *pointer, int64_t bytes) {
  return bytes ? CreatePtrAdd(pointer, getInt64(bytes)) : pointer;
}

LoadInst *ContextBuilder::field(Type *type, size_t byteOffset) {
  LoadInst *load = CreateLoad(type, offset(context(), byteOffset));
  load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(Context, {}));
  return load;
}

Value *ContextBuilder::blockValue(BlockValue which) { return field(getInt64Ty(), offsetOf(which)); }

Value *ContextBuilder::symbolAddress(Value *index) {
  Value *symbols = field(getPtrTy(), offsetof(BlockContext, symbols));
  LoadInst *address = CreateLoad(getInt64Ty(), CreateGEP(getInt64Ty(), symbols, index));
  markSpace(address, kConstant);
  return address;
}

Value *ContextBuilder::exchangeOf(Value *warp) {
  return CreateGEP(ArrayType::get(getInt8Ty(), sizeof(abi::Exchange)),
                   field(getPtrTy(), offsetof(BlockContext, exchanges)), warp);
}

Value *ContextBuilder::serviceWord(unsigned index) {
  return offset(context(), offsetof(BlockContext, serviceWords) +
                               index * sizeof(BlockContext::serviceWords[0]));
}

Value *ContextBuilder::pointerInto(unsigned space, Value *address) {
  const size_t base = space == kShared      ? offsetof(BlockContext, shared)
                      : space == kLocal     ? offsetof(BlockContext, local)
                      : space == kParameter ? offsetof(BlockContext, parameters)
                                            : offsetOf(BlockValue::ViewOffset);
  return CreatePtrAdd(field(getPtrTy(), base),
                      CreateSExt(address, address->getType()->getWithNewBitWidth(64)));
}

void ContextBuilder::markSpace(Instruction *access, unsigned space) {
  MDBuilder metadata(Context);
  MDNode *root = metadata.createTBAARoot("spaces");
  MDNode *generic = metadata.createTBAAScalarTypeNode("generic", root);
  MDNode *type = space == kGeneric
                     ? generic
                     : metadata.createTBAAScalarTypeNode(std::to_string(space),
                                                         space == kFrameSpace ? root : generic);
  const bool unchanging = isa<LoadInst>(access) && (space == kConstant || space == kParameter);
  access->setMetadata(LLVMContext::MD_tbaa, metadata.createTBAAStructTagNode(type, type, 0));
  if (unchanging) access->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(Context, {}));
}

bool areDisjointSpaces(const MDNode *a, const MDNode *b) {
  if (!a || !b || a == b) return false;
  const auto typeOf = [](const MDNode *mark) { return cast<MDNode>(mark->getOperand(0)); };
  return typeOf(a)->getOperand(1) != typeOf(b) && typeOf(b)->getOperand(1) != typeOf(a);
}

CallInst *ContextBuilder::callBack(size_t callbackOffset, ArrayRef<Value *> arguments) {
  SmallVector<Type *> types;
  for (Value *argument : arguments) types.push_back(argument->getType());
  Value *callee = field(getPtrTy(), offsetof(BlockContext, callbacks) + callbackOffset);
  CallInst *call = CreateCall(FunctionType::get(getVoidTy(), types, false), callee, arguments);
  call->setDoesNotThrow();
  return call;
}

void ContextBuilder::callBackSavingRegisters(size_t callbackOffset, ArrayRef<Value *> arguments) {
  Module &module = *function()->getParent();
  const std::string name = "callback." + std::to_string(callbackOffset);
  Function *thunk = module.getFunction(name);
  if (!thunk) {
    thunk = createContextFunction(module, name, getVoidTy(),
                                  map_to_vector(arguments, std::mem_fn(&Value::getType)));
    thunk->setCallingConv(CallingConv::PreserveAll);
    ContextBuilder builder(Context);
    builder.SetInsertPoint(BasicBlock::Create(Context, "", thunk));
    builder.callBack(callbackOffset,
                     to_vector_of<Value *>(make_pointer_range(drop_begin(thunk->args()))));
    builder.CreateRetVoid();
  }
  SmallVector<Value *> all{context()};
  append_range(all, arguments);
  CreateCall(thunk, all)->setCallingConv(thunk->getCallingConv());
}

void ContextBuilder::park(Value *warp, Value *lanes, Wait wait, Value *point,
                          unsigned scalarBytes) {
  callBack(offsetof(Callbacks, park),
           {context(), warp, lanes, getInt32(unsigned(wait)), point, getInt32(scalarBytes)});
}

void ContextBuilder::serve(Value *warp, Value *lanes, Value *service) {
  callBack(offsetof(Callbacks, serve), {context(), warp, lanes, service});
}

void ContextBuilder::fault(Value *fault) {
  CallInst *call = callBack(offsetof(Callbacks, fault), fault);
  call->setDoesNotReturn();
  call->addFnAttr(Attribute::Cold);
  CreateUnreachable();
}

void ContextBuilder::faultUnless(Value *condition, Value *reason) {
  BasicBlock *following = GetInsertBlock()->getNextNode();
  BasicBlock *next = BasicBlock::Create(Context, "", function(), following),
             *fails = BasicBlock::Create(Context, "fault", function(), following);
  CreateCondBr(condition, next, fails, MDBuilder(Context).createLikelyBranchWeights());
  SetInsertPoint(fails);
  fault(reason);
  SetInsertPoint(next);
}

} // namespace cuweft::jit
