#include "ptx/constants.h"

#include "abi/device.h"
#include "ptx/bounds.h"
#include "ptx/error.h"

#include <bit>
#include <charconv>

namespace cuweft::ptx {
namespace {

Constant realConstant(double value) { return {Type::F64, std::bit_cast<uint64_t>(value)}; }
Constant truth(bool value) { return {Type::S64, value}; }

double realValue(Constant constant) {
  switch (constant.type) {
  case Type::F64: return std::bit_cast<double>(constant.bits);
  case Type::F32: return std::bit_cast<float>(uint32_t(constant.bits));
  case Type::U64: return double(constant.bits);
  default: return double(int64_t(constant.bits));
  }
}

template <class T> bool readAll(std::string_view text, T &value, auto... base) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base...);
  return error == std::errc() && end == text.end();
}

std::optional<Constant> literal(std::string_view text) {
  const char prefix = text.size() > 2 && text[0] == '0' ? char(text[1] | 0x20) : '\0';
  uint64_t bits = 0;
  if (prefix == 'f' || prefix == 'd') {
    const Type type = prefix == 'f' ? Type::F32 : Type::F64;
    if (text.size() != 2 + bitsOf(type) / 4 || !readAll(text.substr(2), bits, 16)) return {};
    return Constant{type, bits};
  }
  if (prefix != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
    double value = 0;
    return readAll(text, value) ? std::optional(realConstant(value)) : std::nullopt;
  }
  const bool isUnsigned = text.ends_with('U');
  text.remove_suffix(isUnsigned);
  const int base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : text[0] == '0' ? 8 : 10;
  if (!readAll(text.substr(base == 16 || base == 2 ? 2 : 0), bits, base)) return {};
  return Constant{isUnsigned || int64_t(bits) < 0 ? Type::U64 : Type::S64, bits};
}

Constant parseLiteral(Lexer &lexer) {
  if (lexer.accept("WARP_SZ")) return {Type::S64, abi::kWarpSize};
  const std::string_view text = lexer.expect(Token::Kind::Number, "a number");
  if (const auto constant = literal(text)) return *constant;
  lexer.fail(quote(text) + " is not a valid number");
}

// As in C. 0 for what is no binary operator.
unsigned precedenceOf(const Token &token) {
  constexpr std::pair<std::string_view, unsigned> kOperators[] = {
      {"||", 1}, {"&&", 2}, {"|", 3}, {"^", 4},  {"&", 5},  {"==", 6},
      {"!=", 6}, {"<", 7},  {">", 7}, {"<=", 7}, {">=", 7}, {"<<", 8},
      {">>", 8}, {"+", 9},  {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10}};
  if (token.kind != Token::Kind::Punctuation || token.text == "," || token.text == ";") return 0;
  for (const auto &[text, precedence] : kOperators)
    if (text == token.text) return precedence;
  return 0;
}

template <class T> std::optional<Constant> compare(std::string_view op, T a, T b) {
  if (op == "==") return truth(a == b);
  if (op == "!=") return truth(a != b);
  if (op == "<") return truth(a < b);
  if (op == ">") return truth(a > b);
  if (op == "<=") return truth(a <= b);
  if (op == ">=") return truth(a >= b);
  return std::nullopt;
}

std::optional<Constant> applyToReals(std::string_view op, double a, double b) {
  if (op == "+") return realConstant(a + b);
  if (op == "-") return realConstant(a - b);
  if (op == "*") return realConstant(a * b);
  if (op == "/") return realConstant(a / b);
  return compare(op, a, b);
}

std::optional<Constant> apply(std::string_view op, Constant left, Constant right) {
  if (isFloat(left.type) || isFloat(right.type))
    return applyToReals(op, realValue(left), realValue(right));
  const Type type = isSigned(left.type) ? right.type : Type::U64;
  const uint64_t a = left.bits, b = right.bits;
  if (op == "+") return Constant{type, a + b};
  if (op == "-") return Constant{type, a - b};
  if (op == "*") return Constant{type, a * b};
  if (op == "&") return Constant{type, a & b};
  if (op == "|") return Constant{type, a | b};
  if (op == "^") return Constant{type, a ^ b};
  if (op == "&&") return truth(a && b);
  if (op == "||") return truth(a || b);
  if (op == "<<") return Constant{left.type, a << b % 64};
  if (op == ">>")
    return Constant{left.type, isSigned(left.type) ? int64_t(a) >> b % 64 : a >> b % 64};
  if (op == "/" || op == "%") {
    if (b == 0) return std::nullopt;
    if (op == "%") return Constant{Type::U64, a % b};
    if (!isSigned(type)) return Constant{type, a / b};
    return Constant{type, int64_t(b) == -1 ? -a : int64_t(a) / int64_t(b)};
  }
  return isSigned(type) ? compare(op, int64_t(a), int64_t(b)) : compare(op, a, b);
}

Constant parseConditional(Lexer &lexer, unsigned depth);

Constant parseUnary(Lexer &lexer, unsigned depth) {
  kNesting.check(depth, lexer.line());
  if (!lexer.at(Token::Kind::Punctuation)) return parseLiteral(lexer);
  const auto operand = [&] { return parseUnary(lexer, depth + 1); };
  const auto integer = [&] {
    const Constant value = operand();
    if (isFloat(value.type)) lexer.fail("this operator needs an integer");
    return value.bits;
  };
  if (lexer.accept("+")) return operand();
  if (lexer.accept("!")) return truth(integer() == 0);
  if (lexer.accept("~")) return {Type::U64, ~integer()};
  if (lexer.accept("-")) {
    const auto [type, bits] = operand();
    return {type, isFloat(type) ? bits ^ uint64_t{1} << (bitsOf(type) - 1) : -bits};
  }
  if (!lexer.accept("(")) lexer.failExpecting("an operand");
  if (lexer.at(".s64") || lexer.at(".u64")) {
    const Type type = lexer.take().text == ".s64" ? Type::S64 : Type::U64;
    lexer.expect(")");
    return {type, integer()};
  }
  const Constant value = parseConditional(lexer, depth + 1);
  lexer.expect(")");
  return value;
}

Constant parseBinary(Lexer &lexer, unsigned above, unsigned depth) {
  Constant left = parseUnary(lexer, depth);
  for (unsigned precedence; (precedence = precedenceOf(lexer.peek())) > above;) {
    const std::string_view op = lexer.take().text;
    const auto result = apply(op, left, parseBinary(lexer, precedence, depth));
    if (!result) lexer.fail(quote(op) + " has no value for these constants");
    left = *result;
  }
  return left;
}

Constant parseConditional(Lexer &lexer, unsigned depth) {
  const Constant condition = parseBinary(lexer, 0, depth);
  if (!lexer.accept("?")) return condition;
  const Constant ifTrue = parseConditional(lexer, depth + 1);
  lexer.expect(":");
  const Constant ifFalse = parseConditional(lexer, depth + 1);
  return condition.bits ? ifTrue : ifFalse;
}

} // namespace

std::optional<uint64_t> Constant::bitsAs(Type wanted) const {
  if (!isFloat(type) && !isFloat(wanted)) return wanted == Type::Pred ? bits != 0 : bits;
  if (isFloat(type) && bitsOf(type) == bitsOf(wanted)) return bits;
  if (wanted == Type::F32 || wanted == Type::B32)
    return std::bit_cast<uint32_t>(float(realValue(*this)));
  if (wanted == Type::F64 || wanted == Type::B64) return std::bit_cast<uint64_t>(realValue(*this));
  return std::nullopt;
}

Constant parseConstant(Lexer &lexer) { return parseConditional(lexer, 0); }

uint32_t parseCount(Lexer &lexer) {
  const Constant count = parseLiteral(lexer);
  if (isFloat(count.type) || count.bits > UINT32_MAX)
    lexer.fail("expected a whole number of at most 32 bits");
  return count.bits;
}

} // namespace cuweft::ptx
