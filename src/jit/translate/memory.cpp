// Moves, loads, stores and addresses.
#include "jit/translate/memory.h"

#include "ptx/bounds.h"

#include <bit>

namespace cuweft::jit {
namespace {

// Only an ordered access needs all 128 bits to move at once.
bool goesInHalves(Type type, Order order) { return type == Type::B128 && order < Order::Relaxed; }

// PTX promises only that each element is whole, but a GPU moves up to 16 bytes at once, and CUB's
// look-back reads a flag and its value that way. So an ordered vector is one integer.
std::optional<Type> wholeTypeOf(Type element, size_t count, Order order) {
  const size_t bits = count * bitsOf(element);
  if (order == Order::Weak || count == 1 || bits > 128) return std::nullopt;
  return ptx::bitsType(bits);
}

Access wholeAccess(Type whole, Order order) {
  return elementAccess(std::max(order, Order::Relaxed), whole, 0, 1);
}

Expr rankOf(Expr sharedAddress) { return sharedAddress / abi::kSharedStride; }

Expr sharedAddressInput(Translator &t) {
  return t.space() == Space::Shared ? t.input(1) : t.fromGeneric(Space::Shared, t.input(1));
}

// The address of a load or store. A parameter has a known size, which the access must stay within.
Address accessed(Translator &t, size_t operand) {
  const uint64_t bytes = bytesOf(t.type()) * t.mnemonic().operands[1 - operand].length;
  if (bytes > 32) t.fail("a vector has at most 256 bits");
  const ptx::Operand &base = t.operand(operand).elements[0];
  if (base.kind == ptx::Operand::Kind::Variable) {
    const ptx::Variable &variable = t.kernel().module.variables[base.index];
    const uint64_t offset = t.operand(operand).value;
    if (variable.space == Space::Parameter &&
        (offset > variable.bytes || offset + bytes > variable.bytes))
      t.fail("the access goes beyond " + ptx::quote(variable.name));
  }
  return t.address(operand);
}

} // namespace

Order orderOf(const Translator &t, Order byDefault) {
  using enum Order;
  return t.choose({{"volatile", Volatile},
                   {"cv", Volatile},
                   {"relaxed", Relaxed},
                   {"acquire", Acquire},
                   {"release", Release},
                   {"acq_rel", AcquireRelease},
                   {"sc", Sequential}},
                  byDefault);
}

Exprs loadVector(const Emitter &t, const Address &address, Type type, size_t count, Order order) {
  if (goesInHalves(type, order) && count == 1)
    return {join(loadVector(t, address, Type::B64, 2, order), type)};
  t.announceAccess(EventKind::Load, address, count * bytesOf(type), order);
  if (const auto whole = wholeTypeOf(type, count, order))
    return split(t.load(address, *whole, wholeAccess(*whole, order)), type);
  Exprs values;
  for (size_t i = 0; i < count; ++i)
    values.push_back(
        t.load(address + i * bytesOf(type), type, elementAccess(order, type, i, count)));
  return values;
}

void storeVector(const Emitter &t, const Address &address, const Exprs &values, Order order) {
  const Type type = values[0].type();
  if (goesInHalves(type, order) && values.size() == 1)
    return storeVector(t, address, split(values[0], Type::B64), order);
  t.announceAccess(EventKind::Store, address, values.size() * bytesOf(type), order, values);
  if (const auto whole = wholeTypeOf(type, values.size(), order))
    return t.store(address, join(values, *whole), wholeAccess(*whole, order));
  for (size_t i = 0; i < values.size(); ++i)
    t.store(address + i * bytesOf(type), values[i], elementAccess(order, type, i, values.size()));
}

void translateMove(Translator &t) {
  if (t.has("v2") || t.has("v4")) return t.outputs(0, t.inputs(1));
  t.output(0, t.input(1));
}

void translateLoad(Translator &t) {
  const Address address = accessed(t, 1);
  const Order order = address.space == Space::Parameter ? Order::Weak : orderOf(t, Order::Weak);
  t.outputs(0, loadVector(t, address, t.type(), t.mnemonic().operands[0].length, order));
}

void translateStore(Translator &t) {
  const Address address = accessed(t, 0);
  if (address.space == Space::Constant || (address.space == Space::Parameter && !address.slot))
    t.fail("constants and the parameters of a kernel cannot be written");
  storeVector(t, address, t.inputs(1), address.slot ? Order::Weak : orderOf(t, Order::Weak));
}

void translateConvertAddress(Translator &t) {
  if (t.has("to")) return t.output(0, t.fromGeneric(t.space(), t.input(1)));
  const bool isNamed = t.operand(1).kind == ptx::Operand::Kind::Variable;
  t.output(0, t.toGeneric(isNamed ? t.locate(t.operand(1).index).space : t.space(), t.input(1)));
}

void translateTestSpace(Translator &t) {
  t.output(0, t.isIn(t.space(), t.input(1).asBits(), t.has("shared::cluster")));
}

void translateMapToBlock(Translator &t) {
  const Expr mapped = sharedAddressInput(t) % abi::kSharedStride + t.input(2) * abi::kSharedStride;
  t.output(0, t.space() == Space::Shared ? mapped : t.toGeneric(Space::Shared, mapped));
}

void translateBlockOfAddress(Translator &t) { t.output(0, rankOf(sharedAddressInput(t))); }

void translateStack(Translator &t) {
  constexpr auto kTop = Translator::Hidden::StackTop;
  constexpr uint64_t kMost = ptx::kDynamicStackBytes.most;
  if (t.has("stacksave")) return t.output(0, t.readHidden(kTop));
  if (t.has("stackrestore")) return t.writeHidden(kTop, min(t.input(0), kMost));

  const uint64_t alignment = t.isGiven(2) ? t.operand(2).value : 8;
  if (!std::has_single_bit(alignment) || alignment > kMost) t.fail("the alignment is not valid");
  const Expr base = t.dynamicStack(), bytes = t.input(1).to(Type::U64);
  const Expr start = (base + t.readHidden(kTop) + (alignment - 1)) & -alignment;
  const Expr top = addSaturating(bytes, start - base);
  t.require(top <= kMost, abi::Fault::StackOverflow);
  t.writeHidden(kTop, top);
  t.output(0, start);
}

// Nothing reads a policy: the CPU's caches take no such advice.
void translateCachePolicy(Translator &t) { t.output(0, 0); }

} // namespace cuweft::jit
