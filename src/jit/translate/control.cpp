// Branches, calls, and the functions that the system provides.
#include "jit/translate/calling_convention.h"

#include <llvm/IR/IRBuilder.h>

#include <numeric>

namespace cuweft::jit {
namespace {

constexpr Expr (*kSystemCalls[])(Translator &, const Exprs &) = {
#define SYSTEM_CALL(name, ...) call##name,
#include "ptx/isa.inc"
};

Exprs callDefined(Translator &t, const ptx::Function &callee, const Exprs &arguments,
                  std::span<const Type> resultTypes) {
  llvm::SmallVector<llvm::Value *> values;
  for (const Expr &argument : arguments) values.push_back(argument.ir());
  llvm::Value *const returned = t.builder().CreateCall(t.kernel().functions.at(&callee), values);
  Exprs results;
  for (unsigned i = 0; i < resultTypes.size(); ++i)
    results.emplace_back(t.builder(),
                         resultTypes.size() == 1 ? returned
                                                 : t.builder().CreateExtractValue(returned, i),
                         resultTypes[i]);
  return results;
}

void call(Translator &t, const ptx::Function &callee) {
  const Exprs arguments = gatherPieces(t, callee.parameters, t.operand(2).elements);
  const std::vector<Type> resultTypes = piecesOf(t.kernel().module, callee.results);
  Exprs results;
  if (callee.isDefined) {
    t.announce(EventKind::Call);
    results = callDefined(t, callee, arguments, resultTypes);
  } else if (const auto system = callee.systemCall();
             system && arguments.size() == callee.parameters.size() && resultTypes.size() <= 1) {
    for (const Expr &argument : arguments)
      if (argument.bits() > 64) t.fail(ptx::quote(callee.name) + " takes nothing over 64 bits");
    const Expr result = kSystemCalls[unsigned(*system)](t, arguments);
    for (const Type type : resultTypes)
      results.push_back(result.isLiteral() ? t.constant(type, result) : resize(result, type));
  } else {
    t.fail("undefined function " + ptx::quote(callee.name));
  }
  scatterPieces(t, callee.results, t.operand(0).elements, results);
  t.checkSize();
}

void callThroughPointer(Translator &t) {
  const ptx::Module &module = t.kernel().module;
  std::vector<const ptx::Function *> candidates;
  std::vector<uint64_t> addresses;
  for (const ptx::Function &function : module.functions)
    if (function.isAddressTaken && !function.isKernel &&
        fits(module, function.parameters, t.operand(2).elements) &&
        fits(module, function.results, t.operand(0).elements)) {
      candidates.push_back(&function);
      addresses.push_back(ptx::functionAddress(&function - module.functions.data()));
    }
  t.switchOn(
      t.input(1).asBits(), addresses, [&](size_t i) { call(t, *candidates[i]); },
      [&] { t.raise(abi::Fault::InvalidProgramCounter); });
}

} // namespace

void translateBranch(Translator &t) { t.jump(t.operand(0).index); }

void translateIndexedBranch(Translator &t) {
  const ptx::Operand &labels = t.operand(1);
  std::vector<uint64_t> indexes(labels.value);
  std::iota(indexes.begin(), indexes.end(), 0);
  t.switchOn(
      t.input(0), indexes, [&](size_t i) { t.jump(labels.index + i); },
      [&] { t.raise(abi::Fault::InvalidProgramCounter); });
}

void translateCall(Translator &t) {
  if (t.operand(1).kind == ptx::Operand::Kind::Register) return callThroughPointer(t);
  call(t, t.kernel().module.functions[t.operand(1).index]);
}

void translateReturn(Translator &t) {
  if (t.has("exit")) return t.exitThread();
  t.returnToCaller();
}

void translateTrap(Translator &t) { t.raise(abi::Fault::Trap); }
void translateSleep(Translator &t) { t.primitive(Primitive::Pause); }
// Launches never overlap here, so only a tool cares where one would wait for the last.
void translateNothing(Translator &t) {
  if (t.has("griddepcontrol") && t.has("wait")) t.announce(EventKind::DependencyWait);
}

Expr callPrintf(Translator &t, const Exprs &arguments) {
  return t.service(abi::Service::Printf, arguments);
}

Expr callAssert(Translator &t, const Exprs &arguments) {
  t.service(abi::Service::Assert, {arguments.begin(), arguments.end() - 1});
  t.raise(abi::Fault::Assert);
  return 0;
}

Expr callMalloc(Translator &t, const Exprs &arguments) {
  const Expr address = t.service(abi::Service::Malloc, arguments);
  t.announce(EventKind::Malloc, {address, arguments[0]});
  return address;
}

Expr callFree(Translator &t, const Exprs &arguments) {
  t.announce(EventKind::Free, {arguments[0]});
  return t.service(abi::Service::Free, arguments);
}

// The driver makes the handle of a graph's condition the address of its value.
Expr callSetConditional(Translator &t, const Exprs &arguments) {
  t.store({Space::Global, resize(arguments[0], Type::U64)}, resize(arguments[1], Type::U32));
  return arguments[1];
}

} // namespace cuweft::jit
