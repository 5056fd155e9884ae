// Holds an instruction's operands against the rules of its form.
#include "ptx/parser.h"

#include <algorithm>
#include <utility>

namespace cuweft::ptx {
namespace {

using Kind = Operand::Kind;
using Shape = OperandRule::Shape;

std::string dotted(Type type) { return '.' + std::string(spellingOf(type)); }

// The type of an operand that the form leaves open.
Type naturalType(const Operand &operand) {
  if (operand.kind != Kind::Immediate || isFloat(operand.type)) return operand.type;
  return operand.value >= INT32_MIN && operand.value <= UINT32_MAX ? Type::B32 : Type::B64;
}

class Binder {
public:
  Binder(const Instruction &instruction, Module &module, size_t position)
      : instruction_(instruction), module_(module), position_(position) {}

  void bind(Operand &operand, const OperandRule &rule) const {
    if (operand.kind == Kind::Pair && rule.mayAddPredicate) {
      bind(operand.elements[0], rule);
      return bindScalar(operand.elements[1], {.type = Type::Pred, .isResult = true});
    }
    switch (rule.shape) {
    case Shape::Scalar:
      if (operand.kind == Kind::List && rule.mayBeSplit) return bindParts(operand, rule);
      return bindScalar(operand, rule);
    case Shape::Vector: return bindVector(operand, rule);
    case Shape::Address: return bindAddress(operand);
    case Shape::Coordinates:
      require(operand.kind == Kind::Address, "be in square brackets");
      bindScalar(operand.elements[0], {});
      for (Operand &element : std::span(operand.elements).subspan(1)) bindVector(element, {});
      return;
    case Shape::Constant:
      return require(operand.kind == Kind::Immediate && !isFloat(operand.type),
                     "be an integer constant");
    default: require(operand.kind == Kind::Labels, "name a list of .branchtargets");
    }
  }

private:
  [[noreturn]] void fail(const std::string &duty) const {
    throw Error(instruction_.line, "operand " + std::to_string(position_ + 1) + " of " +
                                       quote(instruction_.mnemonic->spelling) + " must " + duty);
  }

  void require(bool condition, const char *duty) const {
    if (!condition) fail(duty);
  }

  void bindScalar(Operand &operand, const OperandRule &rule) const {
    if (operand.kind == Kind::List && operand.elements.size() == 1)
      operand = Operand(operand.elements[0]);
    const Type type = rule.type == Type::None ? naturalType(operand) : rule.type;
    require(rule.type != Type::None || bitsOf(type) <= 64, "have at most 64 bits");
    if (rule.isResult)
      require((operand.kind == Kind::Register || operand.kind == Kind::Absent) && !operand.negated,
              "be a register");
    if (!rule.maySelect)
      require(!operand.selector[0] && (!operand.negated || type == Type::Pred),
              "have no selector or sign");

    switch (operand.kind) {
    case Kind::Absent: require(rule.isResult, "have a value"); break;
    case Kind::Immediate: convertImmediate(operand, type, instruction_.line); break;
    case Kind::Register: {
      const unsigned bits = bitsOf(operand.type);
      if (bits != bitsOf(type) && !(rule.mayBeWider && bits > bitsOf(type)))
        fail("be " + dotted(type) + ", but the register is " + dotted(operand.type));
      break;
    }
    case Kind::Special:
      require((type == Type::Pred) == (operand.type == Type::Pred) && !isFloat(type),
              "have the special register's type");
      break;
    case Kind::Variable:
    case Kind::Function:
      require(isInteger(type) && bitsOf(type) >= 32, "not be an address");
      if (operand.kind == Kind::Variable)
        module_.variables[operand.index].isAddressTaken = true;
      else
        module_.functions[operand.index].isAddressTaken = true;
      break;
    default: fail("be a single value");
    }
    operand.type = type;
  }

  void bindVector(Operand &operand, const OperandRule &rule) const {
    if ((operand.kind != Kind::List && rule.length <= 1) || !operand.isPresent())
      return bindScalar(operand, rule);
    require(operand.kind == Kind::List && !operand.elements.empty(), "be a vector");
    if (rule.length && operand.elements.size() != rule.length)
      fail("have " + std::to_string(rule.length) + " elements");
    if (rule.length * bitsOf(rule.type) > 256)
      throw Error(instruction_.line,
                  quote(instruction_.mnemonic->spelling) + ": a vector has at most 256 bits");
    for (Operand &element : operand.elements) bindScalar(element, rule);
  }

  void bindParts(Operand &operand, OperandRule rule) const {
    const size_t count = operand.elements.size();
    if (count == 1) return bindScalar(operand, rule);
    require((count == 2 || count == 4) && bitsOf(rule.type) >= 8 * count, "have 2 or 4 parts");
    operand.type = rule.type;
    rule.type = bitsType(bitsOf(rule.type) / count);
    for (Operand &element : operand.elements) bindScalar(element, rule);
  }

  void bindAddress(Operand &operand) const {
    if (operand.kind == Kind::Variable) { // array[index] needs no brackets around it.
      Operand base = operand;
      operand = {.kind = Kind::Address, .value = std::exchange(base.value, 0), .elements = {base}};
    }
    require(operand.kind == Kind::Address && operand.elements.size() == 1, "be an address");
    const Operand &base = operand.elements[0];
    if (base.kind == Kind::Variable) {
      const std::vector<Space> &spaces = instruction_.mnemonic->spaces;
      Variable &variable = module_.variables[base.index];
      require(spaces.empty() || std::count(spaces.begin(), spaces.end(), variable.space),
              "be in the instruction's state space");
      const Operation operation = instruction_.mnemonic->operation;
      if (operation == Operation::Load || operation == Operation::Store) return;
      const bool onlyReads =
          operation == Operation::LoadFragment || describe(operation).effect == Effect::Pure;
      require(onlyReads || variable.space == Space::Global || variable.space == Space::Shared,
              "be in global or shared memory");
      variable.isAddressTaken = true;
      return;
    }
    require((base.kind == Kind::Register || base.kind == Kind::Immediate) && !base.negated &&
                isInteger(base.type) && bitsOf(base.type) >= 16 && bitsOf(base.type) <= 64,
            "have an integer or a variable as its base");
  }

  const Instruction &instruction_;
  Module &module_;
  size_t position_;
};

} // namespace

void convertImmediate(Operand &operand, Type type, unsigned line) {
  const auto bits = Constant{operand.type, uint64_t(operand.value)}.bitsAs(type);
  if (!bits) throw Error(line, "a floating-point constant cannot be " + dotted(type));
  operand.type = type;
  operand.value = int64_t(*bits);
}

void bindOperands(Instruction &instruction, Module &module) {
  const std::vector<OperandRule> &rules = instruction.mnemonic->operands;
  std::vector<Operand> &operands = instruction.operands;
  const size_t required = std::count_if(rules.begin(), rules.end(),
                                        [](const OperandRule &rule) { return !rule.isOptional; });
  if (operands.size() < required || operands.size() > rules.size()) {
    const std::string most = required < rules.size() ? " to " + std::to_string(rules.size()) : "";
    throw Error(instruction.line, quote(instruction.mnemonic->spelling) + " takes " +
                                      std::to_string(required) + most + " operands, not " +
                                      std::to_string(operands.size()));
  }

  size_t optionalGiven = operands.size() - required;
  for (size_t i = 0, written = 0; i < rules.size(); ++i) {
    if (rules[i].isOptional && optionalGiven == 0) {
      operands.emplace(operands.begin() + i);
      continue;
    }
    optionalGiven -= rules[i].isOptional;
    Binder(instruction, module, written++).bind(operands[i], rules[i]);
  }
}

} // namespace cuweft::ptx
