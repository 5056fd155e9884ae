// Declarations of registers and variables, and initialisers.
#include "ptx/parser.h"
#include "support/alignment.h"

#include <bit>

namespace cuweft::ptx {
namespace {

using Kind = Operand::Kind;

// An unknown extent counts as 1.
uint64_t bytesOfArray(Type element, std::span<const uint64_t> extents, unsigned line) {
  uint64_t bytes = bytesOf(element);
  for (const uint64_t extent : extents) {
    if (__builtin_mul_overflow(bytes, extent ? extent : 1, &bytes)) bytes = UINT64_MAX;
    kVariableBytes.check(bytes, line);
  }
  return bytes;
}

} // namespace

bool Parser::atSpace() const {
  return lexer_.at(Token::Kind::Directive) && spaceNamed(lexer_.peek().text.substr(1));
}

Parser::Qualifiers Parser::parseQualifiers() {
  Qualifiers qualifiers;
  Variable &variable = qualifiers.variable;
  bool describesPointee = false;
  uint32_t alignment = 0;
  while (lexer_.at(Token::Kind::Directive)) {
    const std::string_view word = lexer_.take().text.substr(1);
    if (word == "align") {
      const uint32_t bytes = parseCount(lexer_);
      if (!std::has_single_bit(bytes)) lexer_.fail("an alignment must be a power of two");
      kAlignment.check(bytes, lexer_.line());
      if (!describesPointee) alignment = bytes;
    } else if (word == "attribute") {
      lexer_.expect("(");
      variable.isManaged = lexer_.accept(".managed");
      if (!variable.isManaged) lexer_.skipPast(")");
      lexer_.expect(")");
    } else if (word == "ptr") {
      describesPointee = true;
    } else if (const auto length = vectorLengthNamed(word)) {
      qualifiers.vectorLength = *length;
    } else if (const auto type = typeNamed(word); type && variable.type == Type::None) {
      variable.type = *type;
    } else if (!describesPointee || !spaceNamed(word)) {
      lexer_.fail("unexpected " + quote('.' + std::string(word)) + " in a declaration");
    }
  }
  if (bitsOf(variable.type) < 8 && variable.type != Type::Pred) lexer_.failExpecting("a type");
  variable.alignment = std::max(alignment, bytesOf(variable.type) * qualifiers.vectorLength);
  return qualifiers;
}

void Parser::parseRegisters() {
  const Qualifiers qualifiers = parseQualifiers();
  do {
    const std::string_view name = parseName();
    std::optional<uint32_t> count;
    if (lexer_.accept("<")) {
      count = parseCount(lexer_);
      lexer_.expect(">");
    }
    scopes_.declareRegisters(name, count, qualifiers.variable.type, qualifiers.vectorLength,
                             lexer_.line());
  } while (lexer_.accept(","));
  lexer_.expect(";");
}

void Parser::parseVariables(Linkage linkage) {
  const uint32_t begin = lexer_.nextOffset();
  const Space space = *spaceNamed(lexer_.take().text.substr(1));
  Qualifiers qualifiers = parseQualifiers();
  qualifiers.variable.space = space;
  qualifiers.variable.linkage = linkage;
  qualifiers.variable.head = {begin, lexer_.lastEnd()};
  do parseVariable(qualifiers);
  while (lexer_.accept(","));
  lexer_.expect(";");
}

Operand Parser::parseVariable(Qualifiers qualifiers) {
  Variable &variable = qualifiers.variable;
  variable.tail.begin = lexer_.nextOffset();
  const std::string_view name = parseName();
  variable.name = name;
  variable.line = lexer_.line();
  variable.isDefined = variable.linkage != Linkage::Extern;
  variable.isModuleScope = scopes_.inModuleScope();
  if (variable.type == Type::Pred) lexer_.fail("only a register can be a predicate");

  std::vector<uint64_t> extents; // The first is 0 if the initialiser decides it.
  while (lexer_.accept("[")) {
    extents.push_back(lexer_.at("]") ? 0 : parseConstant(lexer_).bits);
    kNesting.check(extents.size(), lexer_.line());
    if (extents.size() > 1 && extents.back() == 0)
      lexer_.fail("only the first extent of an array can be left open");
    lexer_.expect("]");
  }
  if (qualifiers.vectorLength > 1) extents.push_back(qualifiers.vectorLength);
  const uint64_t rowBytes = bytesOfArray(variable.type, extents, variable.line);
  const bool isUnsized = !extents.empty() && extents[0] == 0;
  variable.bytes = isUnsized ? 0 : rowBytes;
  if (variable.space == Space::Parameter && !variable.isKernelParameter)
    kPassedBytes.check(variable.bytes, variable.line);

  // Declared first, since an initialiser may hold the variable's own address.
  const uint32_t index = declareVariable(name, variable);
  if (lexer_.accept("=")) {
    if (!variable.isInDeviceMemory() || !variable.isDefined)
      lexer_.fail("only a definition in .global or .const can have an initialiser");
    if (kindOf(variable.type) == TypeKind::Handle)
      lexer_.skipPast("}");
    else if (const uint64_t end = parseInitialiser(variable, extents, 0); isUnsized)
      variable.bytes = roundUp(end, rowBytes);
  }
  variable.tail.end = lexer_.lastEnd();

  Variable &declared = module_.variables[index];
  if (variable.isDefined || !declared.isDefined) {
    variable.isUsed = declared.isUsed;
    variable.isAddressTaken = declared.isAddressTaken;
    declared = std::move(variable);
  }
  return {.kind = Kind::Variable, .type = Type::U64, .index = index};
}

uint32_t Parser::declareVariable(std::string_view name, const Variable &variable) {
  const Operand *known = variable.isModuleScope ? scopes_.findInModule(name) : nullptr;
  if (known && known->kind == Kind::Variable) {
    const Variable &earlier = module_.variables[known->index];
    if (earlier.space == variable.space && !(earlier.isDefined && variable.isDefined))
      return known->index;
  }
  const uint32_t index = module_.variables.size();
  kVariables.check(index + 1, variable.line);
  scopes_.declare(name, {.kind = Kind::Variable, .type = Type::U64, .index = index}, variable.line);
  module_.variables.push_back(variable);
  return index;
}

// Returns where the last value ends. Inner braces may be left out, as in C.
uint64_t Parser::parseInitialiser(Variable &variable, std::span<const uint64_t> extents,
                                  uint64_t offset) {
  if (extents.empty() || !lexer_.accept("{")) {
    parseInitialValue(variable, offset);
    return offset + bytesOf(variable.type);
  }
  const uint64_t stride = bytesOfArray(variable.type, extents.subspan(1), lexer_.line());
  const uint64_t end = offset + (extents[0] ? extents[0] * stride : kVariableBytes.most);
  if (lexer_.accept("}")) return offset;
  do {
    if (offset >= end) lexer_.fail("too many initial values for " + quote(variable.name));
    const bool isRow = lexer_.at("{");
    const uint64_t valueEnd = parseInitialiser(variable, extents.subspan(1), offset);
    offset = isRow ? offset + stride : valueEnd;
    if (offset > end) lexer_.fail("too many initial values for " + quote(variable.name));
  } while (lexer_.accept(","));
  lexer_.expect("}");
  return offset;
}

void Parser::parseInitialValue(Variable &variable, uint64_t offset) {
  const unsigned bytes = bytesOf(variable.type);
  initialisedBytes_ += offset + bytes - variable.initialBytes.size();
  kInitialisedBytes.check(initialisedBytes_, lexer_.line());
  variable.initialBytes.resize(offset + bytes);

  if (lexer_.at("{") || lexer_.at("[")) lexer_.failExpecting("a value");
  Operand value = parseOperand();
  unsigned firstByte = 0;
  if (value.kind == Kind::Immediate && lexer_.accept("(")) { // 0xff00(x) is the second byte of x.
    firstByte = std::countr_zero(uint64_t(value.value)) / 8;
    if (firstByte > 7 || uint64_t(value.value) != uint64_t{0xff} << 8 * firstByte)
      lexer_.fail("a mask must select one byte");
    value = parseOperand();
    lexer_.expect(")");
  }

  if (value.kind == Kind::Immediate) {
    convertImmediate(value, variable.type, lexer_.line());
    for (unsigned i = 0; i < bytes && firstByte + i < 8; ++i)
      variable.initialBytes[offset + i] = uint64_t(value.value) >> 8 * (firstByte + i);
    return;
  }
  if (value.kind == Kind::Function)
    module_.functions[value.index].isAddressTaken = true;
  else if (value.kind != Kind::Variable || !module_.variables[value.index].isInDeviceMemory())
    lexer_.fail("an initial value must be a constant, a function, or in .global or .const");
  variable.relocations.push_back({offset, std::min(bytes, 8 - firstByte), firstByte, value});
}

} // namespace cuweft::ptx
