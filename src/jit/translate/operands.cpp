// How a Translator reads and writes operands, and moves addresses between spaces.
#include "jit/translate/translator.h"

#include <algorithm>

namespace cuweft::jit {

using Kind = ptx::Operand::Kind;

Expr Translator::read(const ptx::Operand &operand) {
  switch (operand.kind) {
  case Kind::Register: {
    const Expr value = resize(readRegister(operand.index), operand.type);
    return operand.negated && operand.type == Type::Pred ? !value : value;
  }
  case Kind::Immediate:
    return constant(ptx::bitsType(bitsOf(operand.type)), operand.value).as(operand.type);
  case Kind::Special: {
    const Expr value =
        readSpecialRegister(*this, ptx::SpecialRegister(operand.index), operand.value);
    return resize(operand.negated ? !value : value, operand.type);
  }
  case Kind::Variable: return resize(addressValue(operand), operand.type);
  case Kind::Function: return constant(operand.type, ptx::functionAddress(operand.index));
  case Kind::List: return join(readAll(operand), operand.type);
  default: fail("an operand has no value");
  }
}

Exprs Translator::readAll(const ptx::Operand &operand) {
  if (operand.kind != Kind::List) return {read(operand)};
  Exprs values;
  for (const ptx::Operand &element : operand.elements) values.push_back(read(element));
  return values;
}

void Translator::write(const ptx::Operand &operand, Expr value) {
  if (operand.kind == Kind::Absent) return;
  value = value.isLiteral() ? constant(operand.type, value) : resize(value, operand.type);
  if (operand.kind == Kind::Register) return writeRegister(operand.index, value);
  const Exprs parts = split(value, operand.elements[0].type);
  for (size_t i = 0; i < parts.size(); ++i) write(operand.elements[i], parts[i]);
}

void Translator::outputs(size_t index, std::span<const Expr> values) {
  const ptx::Operand &target = operand(index);
  if (!target.isPresent()) return;
  const auto elements =
      target.kind == Kind::List ? std::span(target.elements) : std::span(&target, 1);
  if (elements.size() != values.size())
    fail("the result must have " + std::to_string(values.size()) + " elements");
  for (size_t i = 0; i < values.size(); ++i) write(elements[i], values[i]);
}

void Translator::outputWithPredicate(Expr value, Expr predicate) {
  if (operand(0).kind != Kind::Pair) return output(0, value);
  write(operand(0).elements[0], value);
  write(operand(0).elements[1], predicate);
}

// A variable may be indexed by a register, as in table[i].
Address Translator::elementIn(const ptx::Operand &variable) {
  const Address start = locate(variable.index);
  if (variable.elements.empty()) return start;
  return start + read(variable.elements[0]).asSigned().to(start.value.type()) *
                     bytesOf(kernel_.module.variables[variable.index].type);
}

// The name of a texture or surface reference stands for the handle that it holds.
Expr Translator::addressValue(const ptx::Operand &operand) {
  const Address place = elementIn(operand) + operand.value;
  if (kindOf(kernel_.module.variables[operand.index].type) == ptx::TypeKind::Handle)
    return load(place, Type::U64);
  return operand.generic ? toGeneric(place.space, place.value) : place.value;
}

Address Translator::address(size_t index, Space space) {
  const ptx::Operand &base = operand(index).elements[0];
  const int64_t offset = operand(index).value;
  if (base.kind == Kind::Variable) return elementIn(base) + offset;

  const auto isInLocalMemory = [&](uint32_t index) {
    const ptx::Variable &variable = kernel_.module.variables[index];
    return variable.space == Space::Parameter && variable.isAddressTaken;
  };
  if (space == Space::Parameter && !function_.isKernel &&
      std::any_of(function_.variables.begin(), function_.variables.end(), isInLocalMemory))
    space = Space::Local;
  const Expr value = read(base).asBits();
  if (space == Space::Constant && value.bits() < 64)
    return {space, widenConstantAddress(value.to(Type::U32) + offset)};
  return {space, value.to(addressTypeOf(space)) + offset};
}

// Code may keep a constant address in 32 bits. A module's constants lie close enough together for
// any one of them to supply the rest.
Expr Translator::widenConstantAddress(Expr low) {
  const std::vector<ptx::Variable> &variables = kernel_.module.variables;
  for (uint32_t index = 0; index < variables.size(); ++index)
    if (variables[index].space == Space::Constant && variables[index].isDefined) {
      const Expr anchor = locate(index).value;
      return anchor + (low - anchor).asSigned();
    }
  return low.to(Type::U64);
}

Expr Translator::toGeneric(Space space, Expr address) const {
  switch (space) {
  case Space::Shared: return blockValue(BlockValue::SharedWindow) + address;
  case Space::Local: return primitive(Primitive::LocalWindow) + address;
  case Space::Parameter: return blockValue(BlockValue::ParameterWindow) + address;
  default: return address.to(Type::U64);
  }
}

Expr Translator::fromGeneric(Space space, Expr address) const {
  return address.to(Type::U64) - toGeneric(space, constant(Type::U64, 0));
}

Expr Translator::isIn(Space space, Expr address, bool wholeCluster) {
  const Expr offset = fromGeneric(space, address);
  switch (space) {
  case Space::Shared:
    if (wholeCluster) return offset < uint64_t{abi::kSharedStride} * abi::kMaxClusterBlocks;
    return offset - blockValue(BlockValue::SharedOrigin) < abi::kSharedStride;
  case Space::Local: return offset < blockValue(BlockValue::LocalWindowBytes);
  case Space::Parameter: return offset < kernel_.layout.parameterBytes;
  case Space::Constant: {
    Expr found = constant(Type::Pred, false);
    const std::vector<ptx::Variable> &variables = kernel_.module.variables;
    for (uint32_t index = 0; index < variables.size(); ++index)
      if (variables[index].space == Space::Constant && variables[index].isDefined)
        found = found | (offset - locate(index).value < variables[index].bytes);
    return found;
  }
  default:
    return !(isIn(Space::Shared, address, true) | isIn(Space::Local, address) |
             isIn(Space::Constant, address));
  }
}

} // namespace cuweft::jit
