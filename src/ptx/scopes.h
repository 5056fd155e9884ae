// What names mean, in the module and in the nested blocks of the function being parsed.
#pragma once

#include "ptx/module.h"

#include <unordered_map>

namespace cuweft::ptx {

// Names must outlive this. Members throw Error for a name that is declared twice.
class Scopes {
public:
  Scopes() : scopes_(1) {}

  bool inModuleScope() const { return scopes_.size() == 1; }
  void open(unsigned line);
  // Settles the labels that the block defines. Those of a whole function must all be defined.
  void close(Function &function);

  void declare(std::string_view name, Operand meaning, unsigned line);
  // With a count, declares the names that `name<count>` stands for.
  void declareRegisters(std::string_view name, std::optional<uint32_t> count, Type type,
                        unsigned vectorLength, unsigned line);
  // A register joins the function when it is first named, so a large count costs nothing.
  const Operand *find(std::string_view name, Function &function, unsigned line);
  const Operand *findInModule(std::string_view name) const;

  void defineLabel(std::string_view name, uint32_t position, unsigned line);
  Operand useLabel(std::string_view name, Function &function, unsigned line);

private:
  template <class T> using Map = std::unordered_map<std::string_view, T>;

  struct Registers {
    Type type;
    unsigned vectorLength;
    uint32_t count;
  };
  struct LabelUse {
    std::string_view name;
    uint32_t index, line;
  };
  struct Scope {
    Map<Operand> names;
    Map<Registers> registers, numberedRegisters;
    Map<uint32_t> labels;
    std::vector<LabelUse> openLabels;

    const Registers *findRegisters(std::string_view name) const;
  };

  std::vector<Scope> scopes_;
};

} // namespace cuweft::ptx
