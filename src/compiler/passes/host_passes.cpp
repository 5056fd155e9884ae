// Clang's own code here is a constructor that passes __cuda_fatbin_wrapper to the runtime, and
// __cuda_register_globals, which names each kernel and variable to it.
#include <cstring>

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "abi/module_image.h"
#include "compiler/passes/passes.h"

using namespace llvm;

namespace cuweft::compiler {
namespace {

constexpr StringLiteral kImageName = "cuweft.image";

// The first that is not reserved for the C and C++ libraries.
constexpr unsigned kRegistrationPriority = 101;

CallInst *callRuntime(IRBuilder<> &builder, StringRef name, Type *result,
                      ArrayRef<Value *> arguments) {
  const auto types = map_to_vector(arguments, [](Value *argument) { return argument->getType(); });
  Module &module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(
      module.getOrInsertFunction(name, FunctionType::get(result, types, false)), arguments);
}

// Clang leaves this function of (registerGlobals, wrapper, ...) for a device link to define.
void defineLinkedRegistration(Function &registration) {
  Module &module = *registration.getParent();
  IRBuilder<> builder(module.getContext());
  PointerType *pointer = builder.getPtrTy();
  Type *nothing = builder.getVoidTy();
  auto *kept = new GlobalVariable(module, pointer, false, GlobalValue::InternalLinkage,
                                  ConstantPointerNull::get(pointer), "cuweft.handle");

  Function *atExit = Function::Create(FunctionType::get(nothing, false),
                                      GlobalValue::InternalLinkage, "cuweft.unregister", module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", atExit));
  callRuntime(builder, "__cudaUnregisterFatBinary", nothing, {builder.CreateLoad(pointer, kept)});
  builder.CreateRetVoid();

  registration.setLinkage(GlobalValue::InternalLinkage);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", &registration));
  Value *handle =
      callRuntime(builder, "__cudaRegisterFatBinary", pointer, {registration.getArg(1)});
  builder.CreateStore(handle, kept);
  builder.CreateCall(FunctionType::get(nothing, {pointer}, false), registration.getArg(0),
                     {handle});
  callRuntime(builder, "__cudaRegisterFatBinaryEnd", nothing, {handle});
  callRuntime(builder, "atexit", builder.getInt32Ty(), {atExit});
  builder.CreateRetVoid();
}

void registerEarly(Module &module) {
  transformGlobalCtors(module, [](Constant *entry) -> Constant * {
    if (entry->getOperand(1)->getName() != "__cuda_module_ctor") return entry;
    auto fields =
        map_to_vector(entry->operands(), [](Use &field) { return cast<Constant>(field); });
    fields[0] = ConstantInt::get(fields[0]->getType(), kRegistrationPriority);
    return ConstantStruct::get(cast<StructType>(entry->getType()), fields);
  });
}

void redirect(GlobalVariable &variable) {
  Module &module = *variable.getParent();
  PointerType *pointer = variable.getType();
  auto *slot =
      new GlobalVariable(module, pointer, false, variable.getLinkage(),
                         variable.isDeclaration() ? nullptr : ConstantPointerNull::get(pointer),
                         variable.getName() + ".managed");
  slot->setVisibility(variable.getVisibility());
  variable.setSection("");
  convertUsersOfConstantsToInstructions({&variable});
  for (Use &use : make_early_inc_range(variable.uses())) {
    auto *user = dyn_cast<Instruction>(use.getUser());
    if (!user) {
      if (isBookkeeping(use.getUser())) continue;
      return module.getContext().emitError("the address of the __managed__ variable '" +
                                           variable.getName() + "' is not a constant");
    }
    auto *call = dyn_cast<CallInst>(user);
    if (call && call->getCalledOperand()->getName() == "__cudaRegisterVar") {
      call->setCalledFunction(
          module.getOrInsertFunction("__cudaRegisterManagedVar", call->getFunctionType()));
      use.set(slot);
      continue;
    }
    const auto *merge = dyn_cast<PHINode>(user);
    IRBuilder<> builder(merge ? merge->getIncomingBlock(use)->getTerminator() : user);
    use.set(callRuntime(builder, "__cuweftManagedAddress", pointer, {slot}));
  }
}

} // namespace

void dropListOfExternals(Module &module) {
  GlobalVariable *list = module.getNamedGlobal("__clang_gpu_used_external");
  if (!list) return;
  removeFromUsedLists(module, [&](const Constant *entry) { return entry == list; });
  list->removeDeadConstantUsers();
  list->eraseFromParent();
}

void prepareRegistration(Module &module) {
  GlobalVariable *wrapper = module.getNamedGlobal("__cuda_fatbin_wrapper");
  if (!wrapper) return;
  // The sections are where NVIDIA's tools would look for their own format.
  wrapper->setSection("");
  auto *placeholder =
      cast<GlobalVariable>(wrapper->getInitializer()->getOperand(2)->stripPointerCasts());
  placeholder->replaceAllUsesWith(
      module.getOrInsertGlobal(kImageName, Type::getInt8Ty(module.getContext())));
  placeholder->eraseFromParent();

  for (GlobalAlias &alias : make_early_inc_range(module.aliases()))
    if (alias.getAliasee() == wrapper) alias.eraseFromParent();
  for (Function &function : module)
    if (function.getName().starts_with("__cudaRegisterLinkedBinary"))
      defineLinkedRegistration(function);
  registerEarly(module);
}

void makeStubsStatic(Module &module) {
  for (Function &stub : module) {
    if (stub.getSection() != kStaticStubSection) continue;
    stub.setSection("");
    if (stub.isDeclarationForLinker()) continue;
    stub.setLinkage(GlobalValue::InternalLinkage);
    stub.setComdat(nullptr);
  }
}

void redirectManagedVariables(Module &module) {
  for (GlobalVariable &variable : module.globals())
    if (variable.getSection() == kManagedSection) redirect(variable);
}

void embedImage(Module &module, StringRef image) {
  GlobalVariable *variable = module.getNamedGlobal(kImageName);
  if (!variable) return;
  abi::ModuleImageHeader header;
  if (image.size() < sizeof header)
    return module.getContext().emitError("the device code did not arrive");
  std::memcpy(&header, image.data(), sizeof header);
  const size_t imageBytes = sizeof header + header.rootBytes + header.ptxBytes;
  module.appendModuleInlineAsm(image.substr(imageBytes));
  image = image.take_front(imageBytes);

  variable->replaceInitializer(ConstantDataArray::getString(module.getContext(), image, false));
  variable->setLinkage(GlobalValue::InternalLinkage);
  variable->setConstant(true);
  variable->setAlignment(Align(alignof(abi::ModuleImageHeader)));
}

} // namespace cuweft::compiler
