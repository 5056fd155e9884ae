#include "compiler/device_code.h"

#include <algorithm>

#include <fmt/core.h>

#include "abi/module_image.h"
#include "command/toolkit.h"
#include "debug/dwarf/host_dwarf.h"
#include "ptx/layout.h"
#include "support/demangle.h"

namespace cuweft::compiler {
namespace {

// Without its line in the PTX, which the user has never seen.
std::string reasonOf(const ptx::Error &error) {
  const std::string_view message = error.what();
  return std::string(error.line() ? message.substr(message.find(": ") + 2) : message);
}

std::string_view lineOf(std::string_view text, unsigned number) {
  while (--number) ptx::takeUntil(text, '\n');
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return ptx::takeUntil(text, '\n');
}

PtxFault describe(std::string_view text, const ptx::Module &outline, const ptx::Error &error) {
  // A missing end shows only at what follows, which the outline takes for the same statement.
  const ptx::Instruction *statement = nullptr;
  for (const ptx::Function &function : outline.functions)
    if (!function.body.empty() && error.line() <= function.body.back().line)
      for (const ptx::Instruction &each : function.body)
        if (each.line <= error.line()) statement = &each;
  const std::string_view line = statement ? lineOf(text, statement->line) : ".";
  if (line.starts_with('.') && !line.starts_with(".reg"))
    return {"in device code: " + reasonOf(error)};

  PtxFault fault = {fmt::format("in the inline PTX {}: {}", ptx::quote(line), reasonOf(error)),
                    true};
  if (statement->location == ptx::kNoIndex) return fault;
  const ptx::Location &place = outline.locations[statement->location];
  if (const auto file = outline.files.find(place.file); file != outline.files.end())
    fault.location = {file->second, place.line, place.column};
  return fault;
}

// Those that link it to other files. The driver and the launch provide the rest.
std::vector<const ptx::Symbol *> externalSymbols(const ptx::Module &module) {
  std::vector<const ptx::Symbol *> symbols;
  for (const ptx::Function &function : module.functions)
    if (function.linkage != ptx::Linkage::Internal && !function.systemCall())
      symbols.push_back(&function);
  for (const ptx::Variable &variable : module.variables)
    if (variable.linkage != ptx::Linkage::Internal && !variable.isDynamicShared())
      symbols.push_back(&variable);
  return symbols;
}

std::string makeImage(std::string_view ptx, bool relocatable) {
  using Header = abi::ModuleImageHeader;
  const std::string root = toolkitRoot();
  Header header{{},
                Header::kVersion,
                relocatable ? Header::kRelocatable : 0,
                root.size() + 1,
                ptx.size() + 1};
  std::ranges::copy(Header::kMagic, header.magic);
  return std::string(reinterpret_cast<const char *>(&header), sizeof header) + root + '\0' +
         std::string(ptx) + '\0';
}

} // namespace

// Device code that we cannot read may still run on a GPU.
DeviceCode::DeviceCode(std::string_view text) : text_(text) {
  for (const auto parse : {ptx::parse, ptx::parseOutline}) try {
      module_ = parse(text);
      return;
    } catch (const ptx::Error &error) {
      if (!error_) error_ = error;
    }
}

std::optional<PtxFault> DeviceCode::findFault() const {
  if (error_) return describe(text_, module_, *error_);
  for (const ptx::Function &function : module_.functions) {
    try {
      if (function.isKernel && function.isDefined) ptx::layOut(module_, function);
    } catch (const ptx::Error &error) {
      return PtxFault{fmt::format("{}, in '{}'", reasonOf(error), demangled(function.name))};
    }
  }
  return std::nullopt;
}

std::vector<std::string> DeviceCode::undefinedSymbols() const {
  std::vector<std::string> names;
  for (const ptx::Symbol *symbol : externalSymbols(module_))
    if (!symbol->isDefined) names.push_back(symbol->name);
  return names;
}

// With these, the host's linker finds device code in libraries, and reports what is missing. It
// shows "_Z1fv.device" as "f() (.device)".
std::string DeviceCode::linkerSymbols() const {
  std::string text = ".pushsection .data.rel.ro.cuweft, \"awR\"\n.balign 8\n";
  for (const ptx::Symbol *symbol : externalSymbols(module_)) {
    const std::string name = fmt::format("\"{}.device\"", symbol->name);
    const bool isWeak = symbol->linkage == ptx::Linkage::Weak;
    text += fmt::format(".hidden {}\n", name);
    text += symbol->isDefined ? fmt::format("{0} {1}\n{1}:\n", isWeak ? ".weak" : ".globl", name)
                              : fmt::format(".quad {}\n", name);
  }
  return text + ".popsection\n";
}

std::string DeviceCode::forHost(bool relocatable, bool withDebugInfo) const {
  std::string input = makeImage(text_, relocatable) + (relocatable ? linkerSymbols() : "");
  try {
    if (withDebugInfo && !error_) input += debug::writeStandIn(debug::DeviceInfo(module_));
  } catch (const ptx::Error &) { // NOLINT(bugprone-empty-catch): it only goes without.
  }
  return input;
}

} // namespace cuweft::compiler
