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
  constexpr unsigned kMostNamed = 20;
  std::string names;
  unsigned count = 0, firstLine = 0;
  const auto require = [&](const Symbol &symbol, const std::string &what) {
    if (!symbol.isUsed || symbol.isDefined || ++count > kMostNamed) return;
    if (count == 1) firstLine = symbol.line;
    names += (count == 1 ? "undefined " : ", ") + what + ' ' + quote(symbol.name);
  };
  for (const Function &function : module.functions)
    if (!function.systemCall()) require(function, "function");
  for (const Variable &variable : module.variables)
    if (!variable.isDynamicShared()) require(variable, "variable");
  if (count > kMostNamed) names += ", and " + std::to_string(count - kMostNamed) + " more";
  if (count > 0) throw Error(firstLine, names, Error::Kind::UndefinedSymbol);
}

} // namespace cuweft::ptx
