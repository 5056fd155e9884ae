#include "ptx_mutator.h"

#include "../ptx/spellings.h"
#include "ptx/error.h"
#include "ptx/lexer.h"
#include "target.h"

namespace cuweft::fuzz {
namespace {

using namespace ptx;
using Shape = OperandRule::Shape;
using Choices = std::initializer_list<std::string_view>;

constexpr std::string_view kSpecialRegisters[] = {
#define SPECIAL_REGISTER(name, spelling, type) spelling,
#include "ptx/isa.inc"
};

// Where arithmetic, sizes and limits go wrong.
// clang-format off
constexpr std::string_view kNumbers[] = {
    "0", "1", "2", "3", "4", "7", "8", "16", "31", "32", "33", "63", "64", "128", "255", "1024", "65536",
    "-1", "-4", "-32", "0x7fffffff", "0x80000000", "0xffffffff", "0x100000000", "0x7fffffffffffffff",
    "0x8000000000000000"};
constexpr std::string_view kOddOperands[] = {
    "_", "0f7FC00000", "0fFF800000", "0d0000000000000001", "1.5", "(1 << 63) / -1", "1 ? 2. : ~3", "{}",
    "()", "WARP_SZ"};
// clang-format on

class Mutator {
public:
  Mutator(std::string_view text, std::mt19937 &random) : random_(random) {
    while (!text.empty()) lines_.emplace_back(takeUntil(text, '\n'));
    if (lines_.empty()) lines_.emplace_back();
    place_ = placeInBody();
    for (size_t line = 0; line <= place_; ++line) study(tokensOf(lines_[line]));
  }

  std::string mutate() {
    std::string &line = lines_[place_], &anyLine = lines_[below(lines_.size())];
    switch (below(20)) {
    case 0: anyLine = mutateBytes(anyLine); break;
    case 1: replaceToken(anyLine); break;
    case 2: replaceToken(line); break;
    case 3: replaceNumber(chance(2) ? line : anyLine); break;
    case 4: anyLine.clear(); break;
    case 5:
    case 6: line.clear(); break;
    case 7: std::swap(line, lines_[placeInBody()]); break;
    case 8: line += '\n' + (chance(4) ? anyLine : lines_[placeInBody()]); break;
    case 9: line += '\n' + variable(); break;
    case 10: line.insert(0, guard()); break;
    case 11:
    case 12: addBranch(); break;
    case 13: line += '\n' + (chance(2) ? call() : instruction("mov.b32", special())); break;
    default: line += '\n' + instruction();
    }
    lines_[place_].insert(0, declarations_);
    std::string text;
    for (const std::string &each : lines_)
      if (!each.empty()) text.append(each).push_back('\n');
    return text;
  }

private:
  size_t below(size_t end) { return random_() % end; }
  bool chance(size_t oneIn) { return below(oneIn) == 0; }
  std::string oneOf(const auto &list) {
    return std::size(list) ? std::string(std::data(list)[below(std::size(list))]) : "0";
  }
  std::string oneOf(Choices list) { return oneOf<Choices>(list); }
  std::string freshName() { return "n" + std::to_string(below(100000)); }

  // By habit, statements are indented.
  size_t placeInBody() {
    size_t place = 0;
    for (int tries = 0; tries < 20; ++tries) {
      const std::string &line = lines_[place = below(lines_.size())];
      const size_t start = line.find_first_not_of(" \t");
      if (start > 0 && line.ends_with(';') && line[start] != '.') break;
    }
    return place;
  }

  static std::vector<Token> tokensOf(std::string_view line) {
    std::vector<Token> tokens;
    try {
      for (Lexer lexer(line); !lexer.at(Token::Kind::End);) tokens.push_back(lexer.take());
    } catch (const Error &) {
      tokens.clear();
    }
    return tokens;
  }

  // Notes the names that a line declares, and the registers that it uses.
  void study(const std::vector<Token> &tokens) {
    std::string_view declaring;
    unsigned bits = 0;
    for (const auto &[kind, text, line] : tokens) {
      if (text == ".entry" || text == ".func") {
        registers_.clear();
        variables_ = moduleVariables_;
        isInFunction_ = true;
      }
      if (kind == Token::Kind::Directive) {
        if (text == ".reg" || text == ".func" || spaceNamed(text.substr(1))) declaring = text;
        if (const auto type = typeNamed(text.substr(1))) bits = bitsOf(*type);
      }
      if (text == ";") declaring = {};
      if (text == ")" && tokens[0].text != ".entry" && tokens.back().text != ")")
        declaring = ".func";
      if (kind != Token::Kind::Word) continue;
      const std::string name(text);
      if (declaring == ".reg") {
        stems_[name] = bits;
      } else if (declaring == ".func") {
        functions_.push_back(name);
      } else if (!declaring.empty()) {
        variables_.push_back(name);
        if (!isInFunction_) moduleVariables_.push_back(name);
      } else {
        auto stem = stems_.find(name);
        if (stem == stems_.end())
          stem = stems_.find(name.substr(0, name.find_last_not_of("0123456789") + 1));
        if (stem != stems_.end()) registers_[stem->second].push_back(name);
      }
    }
  }

  // Mostly one that was used shortly before, so that values flow through the new instruction.
  std::string registerOf(unsigned bits) {
    std::vector<std::string> &known = registers_[bits];
    if (known.empty() || chance(16)) {
      known.push_back(freshName());
      declarations_ += std::string("\t.reg .") + (bits == 1 ? "pred" : 'b' + std::to_string(bits)) +
                       ' ' + known.back() + ";\n";
    }
    return known[known.size() - 1 -
                 below(chance(4) ? known.size() : std::min<size_t>(known.size(), 6))];
  }

  std::string anyRegister() { return registerOf(chance(6) ? 1 : 8 << below(5)); }

  std::string special() {
    std::string name(kSpecialRegisters[below(chance(2) ? 5 : std::size(kSpecialRegisters))]);
    std::ranges::replace(name, '#', '1');
    return name.ends_with('.') ? name + "xxyz"[below(4)] : name;
  }

  std::string listOf(size_t count, const auto &element) {
    std::string list;
    for (size_t i = 0; i < count; ++i) list += (i ? ", " : "") + element();
    return list;
  }

  // Any operand that parses, whether or not it suits the instruction.
  std::string oddOperand() {
    switch (below(9)) {
    case 0: return oneOf(kOddOperands);
    case 1: return oneOf(kNumbers);
    case 2: return special();
    case 3: return chance(3) ? "generic(" + oneOf(variables_) + ')' : oneOf(variables_);
    case 4: return oneOf(functions_);
    case 5: return '{' + listOf(1 << below(3), [&] { return oddOperand(); }) + '}';
    case 6: return chance(2) ? '!' + registerOf(1) : '-' + anyRegister();
    default: return anyRegister();
    }
  }

  std::string scalar(const OperandRule &rule) {
    const unsigned bits = rule.type == Type::None ? 32 << chance(6) : bitsOf(rule.type);
    if (chance(rule.type == Type::None ? 12 : 30)) return oddOperand();
    if (!rule.isResult && chance(6)) return oneOf(kNumbers);
    if (rule.mayBeSplit && bits >= 16 && chance(3))
      return '{' + listOf(2, [&] { return registerOf(bits / 2); }) + '}';
    std::string name = registerOf(rule.mayBeWider && chance(4) ? 32 << below(3) : bits);
    if (rule.isResult) result_ = {name, bits};
    if (!rule.maySelect || chance(2)) return name;
    return (chance(6) ? "-" : "") + name +
           oneOf({".b0", ".b3", ".b7", ".h1", ".h3", ".h10", ".b310", ".b7654"});
  }

  std::string operand(const OperandRule &rule) {
    const auto element = [&] { return scalar(rule); };
    switch (rule.shape) {
    case Shape::Scalar: return scalar(rule);
    case Shape::Vector:
      return '{' + listOf(rule.length ? rule.length : 1 << below(4), element) + '}';
    case Shape::Address: {
      const std::string base =
          chance(4) ? oneOf(variables_) : scalar({.type = chance(4) ? Type::B32 : Type::B64});
      return '[' + base + (chance(3) ? '+' + oneOf(kNumbers) : "") + ']';
    }
    case Shape::Coordinates: {
      const std::string handle = scalar({.type = chance(8) ? Type::None : Type::B64});
      return '[' + handle + ", {" + listOf(1 << below(3), element) + "}]";
    }
    default: return oneOf(kNumbers);
    }
  }

  std::string guard() { return (chance(2) ? "\t@!" : "\t@") + registerOf(1) + ' '; }

  std::string instruction() {
    const auto forms = describe(Operation(below(unsigned(Operation::Refused)))).forms;
    return instruction(spellingOf(forms[below(forms.size())], random_));
  }

  std::string instruction(const std::string &spelling, const std::string &source = "") {
    std::string text = (chance(6) ? guard() : "\t") + spelling;
    const Mnemonic mnemonic = decode(spelling, 0);
    if (mnemonic.operation == Operation::Call) return call();
    for (const OperandRule &rule : mnemonic.operands) {
      if (rule.isOptional && chance(2)) continue;
      text += &rule == mnemonic.operands.data() ? " " : ", ";
      text += rule.isResult || source.empty() ? operand(rule) : source;
      if (rule.mayAddPredicate && chance(2)) text += '|' + registerOf(1);
    }
    return text + ';' + keepResult();
  }

  // Else most results would be optimised away before the lowerings.
  std::string keepResult() {
    const auto [name, bits] = result_;
    if (name.empty() || chance(3)) return "";
    const std::string target = '[' + registerOf(64) + "], ";
    if (bits == 1) return "\n\t@" + name + " st.u8 " + target + "1;";
    return "\n\tst.b" + std::to_string(bits) + ' ' + target + name + ';';
  }

  std::string call() {
    const auto value = [&] { return chance(3) ? oddOperand() : registerOf(32 << below(2)); };
    std::string text = "\tcall ";
    if (chance(2)) text += '(' + value() + "), ";
    text += chance(3) ? registerOf(64) : oneOf(functions_);
    return text + ", (" + listOf(below(3), value) + ");";
  }

  // To anywhere, so that loops may have several entries.
  void addBranch() {
    const std::string label = freshName();
    std::string branch = chance(8) ? "\t" : guard();
    if (chance(5)) {
      branch.insert(0, label + "s: .branchtargets " + label + ", " + label + ";\n");
      branch += "brx.idx " + registerOf(32) + ", " + label + "s;";
    } else {
      branch += "bra " + label + ';';
    }
    lines_[place_] += '\n' + branch;
    size_t target = place_;
    const bool goesBack = chance(2);
    for (size_t steps = below(30); steps > 0; --steps) {
      const size_t next = goesBack ? target - 1 : target + 1;
      if (next >= lines_.size() || lines_[next].find_first_of("{}") <= 1) break;
      target = next;
    }
    lines_[target].insert(0, label + ":\n");
  }

  std::string variable() {
    const std::string space = oneOf({"global", "const", "shared", "local", "param"}),
                      name = freshName();
    std::string text = chance(8) ? oneOf({".extern .", ".visible .", ".weak ."}) : "\t.";
    text += space;
    if (chance(2)) text += " .align " + std::to_string(1 << below(chance(4) ? 18 : 5));
    if (chance(6)) text += oneOf({" .v2", " .v4", " .v8"});
    text.append(" .").append(kTypes[below(std::size(kTypes))].spelling).append(" " + name);
    const size_t rank = below(3);
    for (size_t i = 0; i < rank; ++i) text += chance(6) ? "[]" : '[' + oneOf(kNumbers) + ']';
    if ((space == "global" || space == "const") && chance(2)) text += " = " + initialiser(rank);
    variables_ = {name};
    const std::string spelling = oneOf({"ld.", "st.", "cvta."}) + space + ".u64";
    if (spelling.starts_with("cvta")) return text + ";\n" + instruction(spelling, name);
    return text + ";\n\t" + spelling +
           (spelling[0] == 'l' ? ' ' + registerOf(64) + ", [" + name + "];"
                               : " [" + name + "], 1;");
  }

  std::string initialiser(size_t rank) {
    if (rank == 0 || chance(8)) return chance(3) ? oddOperand() : oneOf(kNumbers);
    return '{' + listOf(below(4), [&] { return initialiser(rank - 1); }) + '}';
  }

  void replace(std::string &line, const std::vector<Token> &tokens, const auto &replacement) {
    if (tokens.empty()) return;
    const Token &token = tokens[below(tokens.size())];
    line.replace(token.text.data() - line.data(), token.text.size(), replacement(token));
  }

  void replaceNumber(std::string &line) {
    std::vector<Token> tokens = tokensOf(line);
    std::erase_if(tokens, [](const Token &token) { return token.kind != Token::Kind::Number; });
    replace(line, tokens, [&](const Token &) { return oneOf(kNumbers); });
  }

  // With another of its kind from anywhere, or with an operand.
  void replaceToken(std::string &line) {
    replace(line, tokensOf(line), [&](const Token &old) {
      for (int tries = chance(3) ? 0 : 10; tries > 0; --tries)
        for (const Token &other : tokensOf(lines_[below(lines_.size())]))
          if (other.kind == old.kind && chance(3)) return std::string(other.text);
      return old.kind == Token::Kind::Directive
                 ? '.' + std::string(kTypes[below(std::size(kTypes))].spelling)
                 : oddOperand();
    });
  }

  std::mt19937 &random_;
  std::vector<std::string> lines_;
  size_t place_ = 0;
  std::string declarations_; // Of new registers.
  std::pair<std::string, unsigned> result_;

  // What is known at that place.
  bool isInFunction_ = false;
  std::map<std::string, unsigned> stems_; // The bits of declared registers.
  std::map<unsigned, std::vector<std::string>> registers_;
  std::vector<std::string> variables_, moduleVariables_, functions_;
};

} // namespace

std::string mutatePtx(std::string_view text, std::mt19937 &random) {
  return Mutator(text, random).mutate();
}

} // namespace cuweft::fuzz
