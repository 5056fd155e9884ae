// Operands as they are written. bind_operands.cpp then holds them against the instruction's form.
#include "ptx/parser.h"

#include <algorithm>

namespace cuweft::ptx {
namespace {

using Kind = Operand::Kind;

std::optional<unsigned> componentNamed(std::string_view suffix) {
  const size_t position = std::string_view("xyzwrgba").find(suffix);
  if (suffix.size() != 1 || position == std::string_view::npos) return std::nullopt;
  return position % 4;
}

bool isSelector(std::string_view suffix) {
  if (suffix.size() < 2 || (suffix[0] != 'b' && suffix[0] != 'h')) return false;
  const bool bytes = suffix[0] == 'b';
  return suffix.size() <= (bytes ? 5 : 3) &&
         suffix.find_first_not_of(bytes ? "01234567" : "0123", 1) == std::string_view::npos;
}

Operand specialRegister(SpecialRegisterUse use) {
  Operand first{.kind = Kind::Special, .type = use.type, .index = unsigned(use.which)};
  if (!use.hasAxes) return first;
  Operand axes{.kind = Kind::List, .elements = {first, first, first}};
  axes.elements[1].value = 1;
  axes.elements[2].value = 2;
  axes.elements.push_back({.kind = Kind::Immediate, .type = Type::U64});
  return axes;
}

bool atName(const Lexer &lexer) { return lexer.at(Token::Kind::Word) && !lexer.at("WARP_SZ"); }

} // namespace

Operand Parser::parseOperand(unsigned depth) {
  if (atName(lexer_)) return parseNamedOperand();
  kNesting.check(depth, lexer_.line());
  if (lexer_.accept("[")) return parseAddress(depth + 1);
  if (lexer_.accept("{")) return parseList("}", depth + 1);
  if (lexer_.at("!") || lexer_.at("-")) {
    Lexer ahead = lexer_;
    const bool isLogical = ahead.take().text == "!";
    if (atName(ahead)) {
      lexer_ = ahead;
      Operand operand = resolve(lexer_.take().text);
      if (isLogical != (operand.type == Type::Pred)) lexer_.fail("this operand cannot be negated");
      operand.negated = true;
      return operand;
    }
  }
  const Constant constant = parseConstant(lexer_);
  return {.kind = Kind::Immediate, .type = constant.type, .value = int64_t(constant.bits)};
}

Operand Parser::parseList(std::string_view closing, unsigned depth) {
  Operand list{.kind = Kind::List};
  for (bool more = !lexer_.at(closing); more; more = lexer_.accept(",")) {
    list.elements.push_back(parseOperand(depth));
    kOperands.check(list.elements.size(), lexer_.line());
  }
  lexer_.expect(closing);
  return list;
}

Operand Parser::parseAddress(unsigned depth) {
  Operand address{.kind = Kind::Address};
  address.elements.push_back(atName(lexer_) ? resolve(lexer_.take().text) : parseOperand(depth));
  address.value = parseOffset();
  while (lexer_.accept(",")) {
    address.elements.push_back(parseOperand(depth));
    kOperands.check(address.elements.size(), lexer_.line());
  }
  lexer_.expect("]");
  lexer_.accept(".unified"); // A promise about the address, which we do not need.
  return address;
}

int64_t Parser::parseOffset() {
  if (!lexer_.at("+") && !lexer_.at("-")) return 0;
  const Constant offset = parseConstant(lexer_);
  if (isFloat(offset.type)) lexer_.fail("an offset must be an integer");
  return int64_t(offset.bits);
}

Operand Parser::parseNamedOperand() {
  const std::string_view word = lexer_.take().text;
  if (word == "_") return {};
  const bool generic = word == "generic" && lexer_.accept("(");
  Operand operand = resolve(generic ? parseName() : word);
  if (generic) lexer_.expect(")");
  operand.generic = generic;
  if (operand.kind != Kind::Variable) return operand;

  if (lexer_.accept("[")) {
    if (atName(lexer_)) {
      const Operand &index = operand.elements.emplace_back(resolve(lexer_.take().text));
      if (index.kind != Kind::Register || !isInteger(index.type) || bitsOf(index.type) > 64)
        lexer_.fail("an index must be a constant or an integer register");
      module_.variables[operand.index].isAddressTaken = true;
    }
    const uint64_t constant = operand.elements.empty() ? parseConstant(lexer_).bits : parseOffset();
    operand.value = constant * bytesOf(module_.variables[operand.index].type);
    lexer_.expect("]");
  } else {
    operand.value = parseOffset();
  }
  return operand;
}

Operand Parser::resolve(std::string_view word) {
  std::string_view suffix = word;
  const std::string_view name = takeUntil(suffix, '.');
  Operand operand;
  if (const Operand *found = scopes_.find(name, function_, lexer_.line()))
    operand = *found;
  else if (const auto special = findSpecialRegister(name))
    operand = specialRegister(*special);
  else
    lexer_.fail("unknown name " + quote(name));

  if (operand.kind == Kind::Variable) {
    module_.variables[operand.index].isUsed = true;
    function_.variables.push_back(operand.index);
  }
  if (operand.kind == Kind::Special &&
      SpecialRegister(operand.index) == SpecialRegister::WorkspaceLow)
    function_.readsWorkspace = true;
  if (operand.kind == Kind::Function) module_.functions[operand.index].isUsed = true;
  if (suffix.empty()) return operand;

  if (const auto component = componentNamed(suffix);
      component && *component < operand.elements.size())
    return operand.elements[*component];
  if (operand.kind != Kind::Register || !isSelector(suffix))
    lexer_.fail(quote(name) + " has no part " + quote(suffix));
  std::copy(suffix.begin(), suffix.end(), operand.selector.begin());
  return operand;
}

} // namespace cuweft::ptx
