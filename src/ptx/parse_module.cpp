// The statements of a module, and the signatures of its functions.
#include "ptx/parser.h"

#include "ptx/header.h"

#include <algorithm>

namespace cuweft::ptx {
namespace {

using Kind = Operand::Kind;

abi::Dim3 parseDimensions(Lexer &lexer) {
  abi::Dim3 size;
  for (uint32_t *axis : {&size.x, &size.y, &size.z}) {
    *axis = parseCount(lexer);
    if (*axis == 0 || *axis > UINT16_MAX) lexer.fail("a size must be from 1 to 65535");
    if (!lexer.accept(",")) break;
  }
  return size;
}

void sortAndDropRepeats(std::vector<uint32_t> &indexes) {
  std::sort(indexes.begin(), indexes.end());
  indexes.erase(std::unique(indexes.begin(), indexes.end()), indexes.end());
}

} // namespace

Module parse(std::string_view text) {
  while (text.ends_with('\0')) text.remove_suffix(1);
  kTextBytes.check(text.size(), 0);
  return Parser(text).parseModule();
}

Module parseOutline(std::string_view text) { return Parser(text, true).parseModule(); }

Module Parser::parseModule() {
  parseHeader();
  while (!lexer_.at(Token::Kind::End)) parseModuleStatement();

  uint64_t constantBytes = 0;
  for (const Variable &variable : module_.variables)
    if (variable.space == Space::Constant && variable.isDefined)
      kConstantBytes.check(constantBytes += variable.bytes, variable.line);
  return std::move(module_);
}

void Parser::parseHeader() {
  module_.version = parseVersion(lexer_);
  if (module_.version > kNewestVersion)
    throw Error(lexer_.line(),
                "PTX version " + quote(versionName(module_.version)) + " is newer than " +
                    versionName(kNewestVersion),
                Error::Kind::NewerVersion);
  const Target target = parseTarget(lexer_);
  module_.target = target.name;
  module_.architecture = target.architecture;
  module_.isForDebugging = target.isForDebugging;
  if (lexer_.accept(".address_size") && parseCount(lexer_) != 64)
    lexer_.fail("only .address_size 64 is supported");
}

void Parser::parseModuleStatement() {
  if (lexer_.accept(";")) return;
  if (lexer_.accept(".file")) return parseFile();
  if (lexer_.accept(".section")) return parseSection();
  if (lexer_.accept(".pragma")) return lexer_.skipPast(";");
  if (lexer_.accept(".alias")) return parseAlias();
  const Linkage linkage = parseLinkage();
  if (lexer_.at(".entry") || lexer_.at(".func")) return parseFunction(linkage);
  if (!atSpace() || lexer_.at(".param")) lexer_.failExpecting("a function or a variable");
  parseVariables(linkage);
}

Linkage Parser::parseLinkage() {
  if (lexer_.accept(".visible")) return Linkage::Visible;
  if (lexer_.accept(".extern")) return Linkage::Extern;
  if (lexer_.accept(".weak") || lexer_.accept(".common")) return Linkage::Weak;
  return Linkage::Internal;
}

std::string_view Parser::parseName() {
  if (lexer_.peek().text.find('.') != std::string_view::npos) lexer_.failExpecting("a name");
  return lexer_.expect(Token::Kind::Word, "a name");
}

void Parser::parseFunction(Linkage linkage) {
  function_ = {};
  function_.linkage = linkage;
  function_.head.begin = lexer_.nextOffset();
  function_.isKernel = lexer_.take().text == ".entry";
  function_.line = lexer_.line();
  if (lexer_.accept(".attribute")) {
    lexer_.skipPast(")");
    lexer_.accept(")");
  }

  // The name belongs to the module's scope, but comes between two lists that do not.
  Lexer ahead = lexer_;
  if (!function_.isKernel && ahead.accept("(")) ahead.skipPast(")");
  const std::string_view name = ahead.expect(Token::Kind::Word, "a name");
  const uint32_t index = declareFunction(name);

  scopes_.open(lexer_.line());
  if (!function_.isKernel) function_.results = parseParameters();
  function_.name = parseName();
  if (function_.name != name) lexer_.fail("a function's results cannot hold parentheses");
  function_.parameters = parseParameters();
  const uint32_t signatureEnd = lexer_.lastEnd();
  parseFunctionDirectives();
  function_.tail.begin = function_.head.end = function_.isKernel ? signatureEnd : lexer_.lastEnd();

  Function &declared = module_.functions[index];
  if (!declared.name.empty() && (declared.isKernel != function_.isKernel ||
                                 declared.parameters.size() != function_.parameters.size() ||
                                 declared.results.size() != function_.results.size()))
    lexer_.fail(quote(function_.name) + " does not match its earlier declaration");
  function_.isDefined = lexer_.at("{");
  if (declared.isDefined && function_.isDefined)
    lexer_.fail(quote(function_.name) + " is defined twice");
  if (declared.name.empty()) declared = function_; // So that it can call itself.

  if (function_.isDefined) parseBody();
  function_.tail.end = lexer_.lastEnd();
  scopes_.close(function_);
  if (declared.isDefined && !function_.isDefined) return;
  sortAndDropRepeats(function_.callees);
  sortAndDropRepeats(function_.variables);
  function_.isUsed = declared.isUsed;
  function_.isAddressTaken = declared.isAddressTaken;
  declared = std::move(function_);
}

uint32_t Parser::declareFunction(std::string_view name) {
  if (const Operand *known = scopes_.findInModule(name); known && known->kind == Kind::Function)
    return known->index;
  const uint32_t index = module_.functions.size();
  kFunctions.check(index + 1, lexer_.line());
  scopes_.declare(name, {.kind = Kind::Function, .type = Type::U64, .index = index}, lexer_.line());
  module_.functions.emplace_back();
  return index;
}

std::vector<Operand> Parser::parseParameters() {
  std::vector<Operand> parameters;
  if (!lexer_.accept("(") || lexer_.accept(")")) return parameters;
  uint64_t bytes = 0;
  do {
    kOperands.check(parameters.size() + 1, lexer_.line());
    if (!function_.isKernel && lexer_.accept(".reg")) {
      const Type type = parseQualifiers().variable.type;
      const std::string_view name = parseName();
      scopes_.declareRegisters(name, std::nullopt, type, 1, lexer_.line());
      parameters.push_back(resolve(name));
      continue;
    }
    lexer_.expect(".param");
    Qualifiers qualifiers = parseQualifiers();
    qualifiers.variable.space = Space::Parameter;
    qualifiers.variable.isKernelParameter = function_.isKernel;
    parameters.push_back(parseVariable(std::move(qualifiers)));
    bytes += module_.variables.back().bytes;
    (function_.isKernel ? kParameterBytes : kPassedBytes).check(bytes, lexer_.line());
  } while (lexer_.accept(","));
  lexer_.expect(")");
  return parameters;
}

void Parser::parseFunctionDirectives() {
  for (;;) {
    if (lexer_.accept(".maxntid"))
      function_.maxBlock = parseDimensions(lexer_);
    else if (lexer_.accept(".reqntid"))
      function_.requiredBlock = parseDimensions(lexer_);
    else if (lexer_.accept(".reqnctapercluster"))
      function_.requiredCluster = parseDimensions(lexer_);
    else if (lexer_.accept(".maxnreg"))
      function_.maxRegisters = parseCount(lexer_);
    else if (lexer_.accept(".minnctapersm") || lexer_.accept(".maxnctapersm") ||
             lexer_.accept(".maxclusterrank") || lexer_.accept(".abi_preserve") ||
             lexer_.accept(".abi_preserve_control"))
      parseCount(lexer_);
    else if (lexer_.accept(".pragma"))
      lexer_.skipPast(";");
    else if (lexer_.accept(".blocksareclusters"))
      lexer_.fail(".blocksareclusters is not supported");
    else if (!lexer_.accept(".noreturn") && !lexer_.accept(".explicitcluster"))
      return;
  }
}

void Parser::parseAlias() {
  const auto parseFunctionName = [&] {
    const std::string_view name = parseName();
    const Operand *named = scopes_.findInModule(name);
    if (!named || named->kind != Kind::Function || module_.functions[named->index].isKernel)
      lexer_.fail(quote(name) + " is not a device function");
    return *named;
  };
  Function &alias = module_.functions[parseFunctionName().index];
  lexer_.expect(",");
  const Operand target = parseFunctionName();
  lexer_.expect(";");
  if (alias.isDefined) lexer_.fail(quote(alias.name) + " is defined twice");

  Function &callee = module_.functions[target.index];
  Operand results{.kind = Kind::List, .elements = alias.results};
  Operand arguments{.kind = Kind::List, .elements = alias.parameters};
  checkCall(results.elements, callee.results, callee);
  checkCall(arguments.elements, callee.parameters, callee);
  alias.body = {{.mnemonic = &mnemonicFor("call"),
                 .operands = {results, target, arguments},
                 .line = lexer_.line()}};
  alias.aliasOf = target.index;
  alias.callees = {target.index};
  alias.isDefined = callee.isUsed = true;
}

} // namespace cuweft::ptx
