#include "ptx/reach.h"

#include "ptx/lexer.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace cuweft::ptx {
namespace {

// Whether an address is a constant's, and what a short one leaves out, depend on all the constants.
bool asksForConstants(const Instruction &instruction) {
  const Mnemonic &mnemonic = *instruction.mnemonic;
  return std::ranges::count(mnemonic.spaces, Space::Constant) ||
         (mnemonic.operation == Operation::TestSpace && mnemonic.has("global"));
}

std::set<uint32_t> variablesOf(const Module &module, const KernelLayout &layout) {
  std::set<uint32_t> variables;
  bool needsConstants = false;
  for (const Function *function : layout.functions) {
    variables.insert(function->variables.begin(), function->variables.end());
    needsConstants |= std::ranges::any_of(function->body, asksForConstants);
  }
  for (uint32_t index = 0; needsConstants && index < module.variables.size(); ++index)
    if (module.variables[index].space == Space::Constant && module.variables[index].isDefined)
      variables.insert(index);
  return variables;
}

// Compilers number these throughout a module.
bool isGeneratedName(std::string_view word) {
  return word.find('$') != word.npos || word.starts_with("__local_depot") ||
         word.starts_with("prototype_");
}

} // namespace

std::vector<uint32_t> deviceVariablesOf(const Module &module, const KernelLayout &layout) {
  std::vector<uint32_t> variables;
  std::ranges::copy_if(variablesOf(module, layout), std::back_inserter(variables),
                       [&](uint32_t index) { return module.variables[index].isInDeviceMemory(); });
  return variables;
}

Reach::Reach(const Module &module, const KernelLayout &layout)
    : facts_(fmt::format("{} {}", module.version, module.target)) {
  // The code does not depend on a variable's initial value, which may be long.
  for (const uint32_t index : variablesOf(module, layout)) {
    const Variable &variable = module.variables[index];
    if (!variable.isModuleScope) continue;
    facts_ += fmt::format(" {} {} {}", variable.bytes, variable.isDefined, variable.isAddressTaken);
    ranges_.push_back(variable.head);
    ranges_.push_back({variable.tail.begin, uint32_t(variable.tail.begin + variable.name.size())});
  }
  std::set<uint32_t> named;
  for (const Function *function : layout.functions) {
    ranges_.insert(ranges_.end(), {function->head, function->tail});
    named.insert(function->callees.begin(), function->callees.end());
    if (function->aliasOf != kNoIndex) facts_ += " " + module.functions[function->aliasOf].name;
  }
  for (const uint32_t index : named) ranges_.push_back(module.functions[index].head);
  // A function's address follows from its place in the module.
  for (const Function &function : module.functions)
    if (function.isAddressTaken)
      facts_ += fmt::format(" {}={}", function.name, &function - module.functions.data());
}

std::string Reach::fingerprint(std::string_view text) const {
  std::string print = facts_;
  std::unordered_map<std::string_view, size_t> numbers;
  for (const auto [begin, end] : ranges_)
    for (Lexer lexer(text.substr(begin, end - begin)); !lexer.at(Token::Kind::End);) {
      const Token token = lexer.take();
      if (token.text == ".loc" && lexer.at(Token::Kind::Number)) {
        // Its file, line and column. Where it says more, that has a name or another position.
        while (lexer.at(Token::Kind::Number) || lexer.at(",") || lexer.at("inlined_at") ||
               (lexer.accept("function_name") && lexer.at(Token::Kind::Word)))
          lexer.take();
      } else if (token.kind == Token::Kind::Word && isGeneratedName(token.text)) {
        print += fmt::format(" ${}", numbers.try_emplace(token.text, numbers.size()).first->second);
      } else {
        (print += ' ') += token.text;
      }
    }
  return print;
}

} // namespace cuweft::ptx
