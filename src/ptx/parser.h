// The inside of ptx::parse. Each group of members has a source file of its own.
#pragma once

#include "ptx/bounds.h"
#include "ptx/constants.h"
#include "ptx/lexer.h"
#include "ptx/module.h"
#include "ptx/scopes.h"

namespace cuweft::ptx {

class Parser {
public:
  explicit Parser(std::string_view text, bool outlines = false)
      : lexer_(text), outlines_(outlines) {}

  Module parseModule();

private:
  // parse_module.cpp
  void parseHeader();
  void parseModuleStatement();
  Linkage parseLinkage();
  std::string_view parseName();
  void parseFunction(Linkage linkage);
  std::vector<Operand> parseParameters();
  void parseFunctionDirectives();
  uint32_t declareFunction(std::string_view name);
  void parseAlias();

  // parse_variables.cpp
  struct Qualifiers {
    Variable variable;
    unsigned vectorLength = 1;
  };
  bool atSpace() const;
  Qualifiers parseQualifiers();
  void parseRegisters();
  void parseVariables(Linkage linkage);
  Operand parseVariable(Qualifiers qualifiers);
  uint32_t declareVariable(std::string_view name, const Variable &variable);
  uint64_t parseInitialiser(Variable &variable, std::span<const uint64_t> extents, uint64_t offset);
  void parseInitialValue(Variable &variable, uint64_t offset);

  // parse_body.cpp
  void parseBody();
  void outlineBody();
  void parseStatement();
  void parsePragma();
  void parseLabel(std::string_view name);
  void parseInstruction(Instruction instruction, std::string_view spelling);
  const Mnemonic &mnemonicFor(std::string_view spelling);
  std::vector<Operand> parseCall();
  void checkCall(std::vector<Operand> &actual, const std::vector<Operand> &formal,
                 const Function &callee);

  // parse_operands.cpp
  Operand parseOperand(unsigned depth = 0);
  Operand parseList(std::string_view closing, unsigned depth);
  Operand parseAddress(unsigned depth);
  Operand parseNamedOperand();
  Operand resolve(std::string_view word);
  int64_t parseOffset();

  // parse_debug.cpp
  void parseFile();
  void parseLocation();
  void parseSection();
  void parseDebugStrings();
  void parseDwarf(std::string DebugUnit::*section);
  void parseDebugFiles();

  Lexer lexer_;
  bool outlines_;
  Module module_;
  Scopes scopes_;
  Function function_; // The one being parsed.
  std::unordered_map<std::string_view, const Mnemonic *> mnemonics_;
  uint64_t instructionCount_ = 0, initialisedBytes_ = 0;

  using Place = std::array<uint32_t, 3>; // File, line and column.
  struct SeenPlace {
    uint32_t location, depth;
  };
  std::map<Place, SeenPlace> places_;
  uint32_t location_ = kNoIndex;
  uint32_t usedBytes_ = UINT32_MAX; // Of the next instruction.
};

// Checks the operands as written against the mnemonic's rules, gives them their types, and fills
// the places of those left out. Notes in the module whose address they take.
void bindOperands(Instruction &instruction, Module &module);

// Makes an immediate one of that type.
void convertImmediate(Operand &operand, Type type, unsigned line);

} // namespace cuweft::ptx
