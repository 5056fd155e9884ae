#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <dlfcn.h>

#include "compiler/passes/passes.h"
#include "support/toolkit_layout.h"

using namespace llvm;

namespace cuweft::compiler {
namespace {

// The back end says only that such a parameter is "in a register". A copy that nothing reads has an
// address, and stays right because a parameter that the function changes is replaced by it.
void copyToStack(Argument &parameter) {
  const auto declarations = findDVRDeclares(&parameter);
  if (declarations.empty()) return;
  Function &function = *parameter.getParent();
  IRBuilder<> builder(function.getContext());
  builder.SetInsertPointPastAllocas(&function);
  builder.SetCurrentDebugLocation({});
  Type *type = parameter.getParamByValType();
  AllocaInst *copy = builder.CreateAlloca(type);
  copy->setAlignment(std::max(copy->getAlign(), parameter.getParamAlign().valueOrOne()));
  for (DbgVariableRecord *declaration : declarations)
    declaration->replaceVariableLocationOp(&parameter, copy);
  if (!parameter.hasAttribute("nvvm.grid_constant")) parameter.replaceAllUsesWith(copy);
  builder.CreateMemCpy(copy, copy->getAlign(), &parameter, parameter.getParamAlign(),
                       function.getDataLayout().getTypeAllocSize(type));
}

StringRef withoutScope(StringRef name) { return name.substr(name.rfind(':') + 1); }

// Of a variable that is only declared, no more than LLVM's type is left. It has no signs.
class TypeGuesser {
public:
  TypeGuesser(const Module &module, DIBuilder &builder)
      : layout_(module.getDataLayout()), builder_(builder) {
    known_.processModule(module);
  }

  DIType *describe(Type *type) {
    const uint64_t bits = layout_.getTypeAllocSizeInBits(type);
    if (type->isArrayTy()) {
      const auto count = int64_t(type->getArrayNumElements());
      return builder_.createArrayType(
          bits, 0, describe(type->getArrayElementType()),
          builder_.getOrCreateArray(builder_.getOrCreateSubrange(0, count ? count : -1)));
    }
    if (type->isFloatTy() || type->isDoubleTy())
      return builder_.createBasicType(bits == 32 ? "float" : "double", bits, dwarf::DW_ATE_float);
    if (type->isPointerTy()) return builder_.createPointerType(nullptr, bits);
    if (type->isIntegerTy() && bits > 8)
      return builder_.createBasicType(bits == 16   ? "short"
                                      : bits == 32 ? "int"
                                                   : "long",
                                      bits, dwarf::DW_ATE_signed);
    if (DIType *named = type->isStructTy() ? findStruct(type->getStructName(), bits) : nullptr)
      return named;
    if (bits == 8) return builder_.createBasicType("unsigned char", 8, dwarf::DW_ATE_unsigned_char);
    return describe(ArrayType::get(Type::getInt8Ty(type->getContext()), bits / 8));
  }

private:
  // LLVM's name is like "struct.space::Name.2".
  DIType *findStruct(StringRef name, uint64_t bits) const {
    name = withoutScope(name.split('.').second.split('.').first);
    for (DIType *type : known_.types())
      if (isa<DICompositeType>(type) && type->getSizeInBits() == bits &&
          type->getName().split('<').first == name)
        return type;
    return nullptr;
  }

  const DataLayout &layout_;
  DIBuilder &builder_;
  DebugInfoFinder known_;
};

void describeDynamicShared(Module &module, DICompileUnit &unit) {
  DIBuilder builder(module, false, &unit);
  TypeGuesser types(module, builder);
  for (GlobalVariable &variable : module.globals())
    if (variable.isDeclaration() && isShared(variable) &&
        !variable.hasMetadata(LLVMContext::MD_dbg))
      variable.addDebugInfo(builder.createGlobalVariableExpression(
          &unit, withoutScope(demangle(variable.getName())), "", unit.getFile(), 0,
          types.describe(variable.getValueType()), false));
  builder.finalize();
}

// `step` then passes over them. Thrust and CUB stay, as they call the user's code.
void hideOurHeaders(Module &module) {
  const std::string folder = toolkitRoot() + toolkit::kIncludeFolder + '/';
  for (Function &function : module) {
    const DISubprogram *described = function.getSubprogram();
    if (!described) continue;
    const std::string path = pathOf(*described);
    if (path.starts_with(folder) && !path.starts_with(folder + "cccl/")) stripDebugInfo(function);
  }
}

} // namespace

const std::string &toolkitRoot() {
  static const std::string folder = [] {
    Dl_info self{};
    dladdr(reinterpret_cast<void *>(&hideOurHeaders), &self);
    StringRef root = self.dli_fname;
    root.consume_back(toolkit::kCompilerPasses);
    return root.str();
  }();
  return folder;
}

std::string pathOf(const DIScope &scope) {
  const StringRef file = scope.getFilename();
  return file.starts_with('/') ? file.str() : (scope.getDirectory() + "/" + file).str();
}

void completeDebugInfo(Module &module) {
  for (DICompileUnit *unit : module.debug_compile_units()) {
    if (unit->getEmissionKind() != DICompileUnit::FullDebug) continue;
    describeDynamicShared(module, *unit);
    hideOurHeaders(module);
    for (Function &function : module)
      for (Argument &parameter : function.args())
        if (parameter.hasByValAttr()) copyToStack(parameter);
    return;
  }
}

} // namespace cuweft::compiler
