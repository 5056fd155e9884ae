#include "ptx/module.h"

namespace cuweft::ptx {

const Function *Module::findKernel(std::string_view name) const {
  for (const Function &function : functions)
    if (function.isKernel && function.isDefined && function.name == name) return &function;
  return nullptr;
}

std::string versionName(unsigned version) {
  return std::to_string(version / 10) + '.' + std::to_string(version % 10);
}

void requireDefinitions(const Module &module) {
  const auto require = [](const Symbol &symbol, const std::string &what) {
    if (symbol.isUsed && !symbol.isDefined)
      throw Error(symbol.line, "undefined " + what + ' ' + quote(symbol.name),
                  Error::Kind::UndefinedSymbol);
  };
  for (const Function &function : module.functions)
    if (!function.systemCall()) require(function, "function");
  for (const Variable &variable : module.variables)
    if (!variable.isDynamicShared()) require(variable, "variable");
}

} // namespace cuweft::ptx
