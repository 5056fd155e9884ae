#include "ptx_checks.h"

#include "ptx/layout.h"
#include "ptx/link.h"
#include "target.h"

namespace cuweft::fuzz {
namespace {

std::vector<ptx::LinkInput> inputsIn(std::string_view text) {
  std::vector<ptx::LinkInput> inputs;
  for (size_t end = 0; end != std::string_view::npos;) {
    end = text.find("\n.version", text.find(".version"));
    inputs.push_back({"input", text.substr(0, end)});
    text.remove_prefix(inputs.back().text.size());
  }
  return inputs;
}

void describe(const ptx::Module &module) {
  ptx::requireDefinitions(module);
  for (const ptx::Function &function : module.functions) {
    if (!function.isKernel || !function.isDefined) continue;
    ptx::layOut(module, function);
    expect(ptx::estimateRegisters(function) > 0, "a kernel has registers");
  }
  for (const ptx::Variable &variable : module.variables) {
    expect(variable.initialBytes.size() <= variable.bytes, "an initialiser fits", variable.name);
    for (const ptx::Relocation &address : variable.relocations)
      expect(address.offset + address.bytes <= variable.bytes, "an address fits", variable.name);
  }
}

// Nobody sees the linker's text, so an error in it could not be understood. Only the sum of the
// inputs may be over a limit.
std::optional<ptx::Module> linkAndParse(std::span<const ptx::LinkInput> inputs) {
  std::string linked;
  try {
    linked = ptx::link(inputs);
  } catch (const ptx::Error &error) {
    expect(std::string_view(error.what()).starts_with("input: "), "an error names the input",
           error.what());
    return std::nullopt;
  }
  try {
    return ptx::parse(linked);
  } catch (const ptx::Error &error) {
    expect(std::string_view(error.what()).find("too many bytes") != std::string_view::npos,
           "linked PTX is valid", error.what() + ('\n' + linked));
    return std::nullopt;
  }
}

} // namespace

void expectLine(const ptx::Error &error) {
  expect(error.line() > 0, "an error gives the line", error.what());
}

std::optional<ptx::Module> load(std::string_view text) {
  const std::vector<ptx::LinkInput> inputs = inputsIn(text);
  try {
    std::optional<ptx::Module> module;
    if (inputs.size() == 1) module = ptx::parse(text);
    if (auto linked = linkAndParse(inputs); !module) module = std::move(linked);
    if (module) describe(*module);
    return module;
  } catch (const ptx::Error &error) {
    expectLine(error);
    return std::nullopt;
  }
}

} // namespace cuweft::fuzz
