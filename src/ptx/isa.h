// The tables of isa.inc as data, and the decoding of a mnemonic by them.
#pragma once

#include "ptx/types.h"
#include "ptx/word.h"

#include <span>
#include <string>
#include <vector>

namespace cuweft::ptx {

enum class Operation : uint8_t {
#define OPERATION(name, ...) name,
#include "ptx/isa.inc"
  Refused,
};

enum class SpecialRegister : uint8_t {
#define SPECIAL_REGISTER(name, ...) name,
#include "ptx/isa.inc"
};

enum class SystemCall : uint8_t {
#define SYSTEM_CALL(name, ...) name,
#include "ptx/isa.inc"
};

enum class Effect : uint8_t { Pure, Acts };

struct OperationDescription {
  Effect effect;
  std::span<const Form> forms;
};

const OperationDescription &describe(Operation operation);

// What a form asks of one operand.
struct OperandRule {
  enum class Shape : uint8_t {
    Scalar,
    Vector,
    Address,
    Coordinates,
    Constant,
    Label,
    Labels,
    Call
  };

  Shape shape = Shape::Scalar;
  Type type = Type::None; // None for any.
  unsigned length = 0;    // Of a Vector; 0 for any.
  bool isResult = false, isOptional = false;
  bool mayBeWider = false, mayBeSplit = false, maySelect = false, mayAddPredicate = false;
};

struct MatrixShape {
  unsigned rows = 0, columns = 0, depth = 0;
};

// A spelling such as ld.global.v2.f32, decoded. Instructions that are spelled alike share one.
struct Mnemonic {
  std::string spelling;
  Operation operation = Operation::Refused;
  std::string_view refusedFeature;
  std::vector<std::string_view> words; // As written: the opcode, then modifiers and types.
  std::vector<Type> types;
  std::vector<Space> spaces;
  std::vector<OperandRule> operands;

  bool has(Word word) const;
  // From a word such as m16n8k16. Those that it lacks are 0.
  MatrixShape shape() const;
};

// Throws Error if no form fits.
Mnemonic decode(std::string_view spelling, unsigned line);

struct SpecialRegisterUse {
  SpecialRegister which;
  Type type;
  bool hasAxes;
};
std::optional<SpecialRegisterUse> findSpecialRegister(std::string_view name);

std::optional<SystemCall> findSystemCall(std::string_view symbol, size_t parameterCount);

// Removes the text up to the first separator, and the separator, and returns that text.
constexpr std::string_view takeUntil(std::string_view &text, char separator) {
  const std::string_view first = text.substr(0, text.find(separator));
  text.remove_prefix(first.size() + (first.size() < text.size()));
  return first;
}

} // namespace cuweft::ptx
