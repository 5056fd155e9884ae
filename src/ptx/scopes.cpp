#include "ptx/scopes.h"

#include "ptx/bounds.h"

#include <algorithm>
#include <charconv>

namespace cuweft::ptx {
namespace {

void requireNew(bool isNew, std::string_view name, unsigned line) {
  if (!isNew) throw Error(line, quote(name) + " is declared twice");
}

Operand addRegister(Function &function, Type type, unsigned line) {
  function.registers.push_back(type);
  kRegisters.check(function.registers.size(), line);
  return {.kind = Operand::Kind::Register,
          .type = type,
          .index = uint32_t(function.registers.size() - 1)};
}

} // namespace

void Scopes::open(unsigned line) {
  kNesting.check(scopes_.size(), line);
  scopes_.emplace_back();
}

void Scopes::close(Function &function) {
  const Scope closed = std::move(scopes_.back());
  scopes_.pop_back();
  for (const LabelUse &use : closed.openLabels) {
    if (const auto label = closed.labels.find(use.name); label != closed.labels.end())
      function.labels[use.index] = label->second;
    else if (inModuleScope())
      throw Error(use.line, "unknown label " + quote(use.name));
    else
      scopes_.back().openLabels.push_back(use);
  }
}

void Scopes::declare(std::string_view name, Operand meaning, unsigned line) {
  requireNew(scopes_.back().names.emplace(name, std::move(meaning)).second, name, line);
}

void Scopes::declareRegisters(std::string_view name, std::optional<uint32_t> count, Type type,
                              unsigned vectorLength, unsigned line) {
  auto &declared = count ? scopes_.back().numberedRegisters : scopes_.back().registers;
  requireNew(declared.emplace(name, Registers{type, vectorLength, count.value_or(1)}).second, name,
             line);
}

const Scopes::Registers *Scopes::Scope::findRegisters(std::string_view name) const {
  if (const auto found = registers.find(name); found != registers.end()) return &found->second;
  // The stem may itself end in a digit.
  for (size_t stem = name.size() - 1; stem > 0; --stem) {
    uint32_t number = 0;
    const auto [end, error] = std::from_chars(name.begin() + stem, name.end(), number);
    if (error != std::errc() || name.size() - stem > 10) break;
    const auto found = numberedRegisters.find(name.substr(0, stem));
    if (found != numberedRegisters.end() && number < found->second.count) return &found->second;
  }
  return nullptr;
}

const Operand *Scopes::find(std::string_view name, Function &function, unsigned line) {
  for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
    if (const auto found = scope->names.find(name); found != scope->names.end())
      return &found->second;
    const Registers *registers = scope->findRegisters(name);
    if (!registers) continue;
    Operand &meaning = scope->names[name];
    if (const auto *unset = std::ranges::find(abi::kUnsetRegisters, name);
        unset != std::end(abi::kUnsetRegisters))
      function.unsetRegisters[function.registers.size()] = abi::Unset(unset - abi::kUnsetRegisters);
    if (registers->vectorLength == 1)
      return &(meaning = addRegister(function, registers->type, line));
    meaning.kind = Operand::Kind::List;
    for (unsigned i = 0; i < registers->vectorLength; ++i)
      meaning.elements.push_back(addRegister(function, registers->type, line));
    return &meaning;
  }
  return nullptr;
}

const Operand *Scopes::findInModule(std::string_view name) const {
  const auto found = scopes_.front().names.find(name);
  return found == scopes_.front().names.end() ? nullptr : &found->second;
}

void Scopes::defineLabel(std::string_view name, uint32_t position, unsigned line) {
  requireNew(scopes_.back().labels.emplace(name, position).second, name, line);
}

Operand Scopes::useLabel(std::string_view name, Function &function, unsigned line) {
  const uint32_t index = function.labels.size();
  function.labels.push_back(0);
  scopes_.back().openLabels.push_back({name, index, line});
  return {.kind = Operand::Kind::Label, .index = index};
}

} // namespace cuweft::ptx
