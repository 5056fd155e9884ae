// The statements of a function.
#include "ptx/parser.h"

#include <cstdlib>
#include <utility>

namespace cuweft::ptx {

using Kind = Operand::Kind;

namespace {

// Later GPUs lack these, so a module that has them must say so, or else no GPU would load it.
bool needsSpecificTarget(Operation operation) {
  using enum Operation;
  return (operation >= WarpgroupProduct && operation <= SetRegisterCount) ||
         operation == ReplaceInTensorMap;
}

} // namespace

void Parser::parseBody() {
  location_ = kNoIndex;
  places_.clear();
  lexer_.expect("{");
  if (outlines_) return outlineBody();
  for (unsigned depth = 1;;) {
    if (lexer_.accept("{")) {
      ++depth;
      scopes_.open(lexer_.line());
    } else if (lexer_.accept("}")) {
      if (--depth == 0) return;
      scopes_.close(function_);
    } else {
      parseStatement();
    }
  }
}

void Parser::outlineBody() {
  bool startsStatement = true;
  for (int depth = 1; depth > 0;) {
    if (lexer_.at(Token::Kind::End)) lexer_.failExpecting("'}'");
    if (startsStatement && lexer_.accept(".loc")) {
      parseLocation();
      continue;
    }
    const Token token = lexer_.take();
    depth += int(token.text == "{") - int(token.text == "}");
    if (startsStatement || depth == 0)
      function_.body.push_back({.line = token.line, .location = location_});
    startsStatement = token.text.size() == 1 && token.text.find_first_of(";:{}") == 0;
  }
}

void Parser::parseStatement() {
  if (lexer_.accept(";")) return;
  if (lexer_.at(Token::Kind::Directive)) {
    if (lexer_.accept(".loc")) return parseLocation();
    if (lexer_.accept(".reg")) return parseRegisters();
    if (lexer_.accept(".pragma")) return parsePragma();
    if (lexer_.accept(".file")) return parseFile();
    const Linkage linkage = parseLinkage();
    if (atSpace()) return parseVariables(linkage);
  }

  Instruction instruction{.line = lexer_.peek().line,
                          .location = location_,
                          .usedBytes = std::exchange(usedBytes_, UINT32_MAX)};
  if (lexer_.accept("@")) {
    instruction.guardIsNegated = lexer_.accept("!");
    const Operand guard = resolve(lexer_.expect(Token::Kind::Word, "a predicate"));
    if (guard.kind != Kind::Register || guard.type != Type::Pred)
      lexer_.fail("a guard must be a predicate register");
    instruction.guard = guard.index;
  }
  const std::string_view word = lexer_.expect(Token::Kind::Word, "an instruction");
  if (instruction.guard == kNoIndex && lexer_.accept(":")) return parseLabel(word);
  if (!lexer_.at(Token::Kind::Directive)) return parseInstruction(std::move(instruction), word);
  std::string spelling(word); // Spaces may come between modifiers.
  while (lexer_.at(Token::Kind::Directive)) spelling += lexer_.take().text;
  parseInstruction(std::move(instruction), spelling);
}

// The others only tune NVIDIA's back end.
void Parser::parsePragma() {
  constexpr std::string_view kMask = "\"used_bytes_mask ";
  if (const std::string_view text = lexer_.peek().text; text.starts_with(kMask))
    usedBytes_ = std::strtoul(std::string(text.substr(kMask.size())).c_str(), nullptr, 0);
  lexer_.skipPast(";");
}

void Parser::parseLabel(std::string_view name) {
  // An indirect call finds its callees by the operands that it passes.
  if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) return lexer_.skipPast(";");
  if (!lexer_.accept(".branchtargets")) {
    if (module_.isForDebugging) function_.marks.emplace_back(name, function_.body.size());
    return scopes_.defineLabel(name, function_.body.size(), lexer_.line());
  }
  Operand targets{.kind = Kind::Labels, .index = uint32_t(function_.labels.size())};
  do {
    scopes_.useLabel(parseName(), function_, lexer_.line());
    kOperands.check(++targets.value, lexer_.line());
  } while (lexer_.accept(","));
  lexer_.expect(";");
  scopes_.declare(name, std::move(targets), lexer_.line());
}

const Mnemonic &Parser::mnemonicFor(std::string_view spelling) {
  // Before PTX 3.2, a mad of floats could leave out its rounding.
  if (module_.version < 32 && spelling == "mad.f32") spelling = "mad.rn.f32";
  if (module_.version < 32 && spelling == "mad.f64") spelling = "mad.rn.f64";
  if (const auto known = mnemonics_.find(spelling); known != mnemonics_.end())
    return *known->second;
  const Mnemonic &mnemonic =
      *module_.mnemonics.emplace_back(std::make_unique<Mnemonic>(decode(spelling, lexer_.line())));
  if (needsSpecificTarget(mnemonic.operation) && !module_.target.ends_with('a'))
    lexer_.fail(quote(spelling) + " needs the target sm_90a, not " + module_.target);
  mnemonics_.emplace(mnemonic.spelling, &mnemonic);
  return mnemonic;
}

void Parser::parseInstruction(Instruction instruction, std::string_view spelling) {
  kInstructions.check(++instructionCount_, instruction.line);
  const Mnemonic &mnemonic = mnemonicFor(spelling);
  instruction.mnemonic = &mnemonic;
  std::vector<Operand> &operands = instruction.operands;

  if (mnemonic.operation == Operation::Refused) {
    while (!lexer_.at(";") && !lexer_.at(Token::Kind::End)) lexer_.take();
  } else if (mnemonic.operation == Operation::Call) {
    operands = parseCall();
  } else if (mnemonic.operation == Operation::Branch) {
    operands.push_back(scopes_.useLabel(parseName(), function_, instruction.line));
  } else {
    operands.reserve(mnemonic.operands.size());
    for (bool more = !lexer_.at(";"); more; more = lexer_.accept(",")) {
      kOperands.check(operands.size() + 1, instruction.line);
      Operand &operand = operands.emplace_back(parseOperand());
      if (lexer_.accept("|")) operand = {.kind = Kind::Pair, .elements = {operand, parseOperand()}};
    }
    if (lexer_.at(";")) bindOperands(instruction, module_);
  }
  lexer_.expect(";");
  function_.body.push_back(std::move(instruction));
}

// call (results), callee, (arguments), prototype
std::vector<Operand> Parser::parseCall() {
  Operand results{.kind = Kind::List}, arguments{.kind = Kind::List};
  if (lexer_.accept("(")) {
    results = parseList(")", 1);
    lexer_.expect(",");
  }
  const Operand callee = resolve(parseName());
  while (lexer_.accept(",")) {
    if (lexer_.accept("("))
      arguments = parseList(")", 1);
    else
      parseName();
  }

  for (const Operand *list : {&results, &arguments})
    for (const Operand &operand : list->elements) {
      const bool isParameter = operand.kind == Kind::Variable && operand.value == 0 &&
                               module_.variables[operand.index].space == Space::Parameter;
      const bool isValue = operand.kind == (list == &results ? Kind::Absent : Kind::Immediate);
      if (!isParameter && !isValue && operand.kind != Kind::Register)
        lexer_.fail("a call passes only registers, constants and .param variables");
    }

  if (callee.kind == Kind::Register && bitsOf(callee.type) >= 32) {
    function_.callsIndirectly = true;
  } else if (callee.kind == Kind::Function && !module_.functions[callee.index].isKernel) {
    const Function &declared = module_.functions[callee.index];
    if (!results.elements.empty()) checkCall(results.elements, declared.results, declared);
    checkCall(arguments.elements, declared.parameters, declared);
    function_.callees.push_back(callee.index);
  } else {
    lexer_.fail("only a device function or a pointer to one can be called");
  }
  return {results, callee, arguments};
}

void Parser::checkCall(std::vector<Operand> &actual, const std::vector<Operand> &formal,
                       const Function &callee) {
  if (actual.size() != formal.size())
    lexer_.fail("the call does not match the declaration of " + quote(callee.name));
  for (size_t i = 0; i < actual.size(); ++i) {
    if (actual[i].kind != Kind::Immediate) continue;
    const bool inRegister = formal[i].kind == Kind::Register;
    convertImmediate(actual[i],
                     inRegister ? formal[i].type : module_.variables[formal[i].index].type,
                     lexer_.line());
  }
}

} // namespace cuweft::ptx
