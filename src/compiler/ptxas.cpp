#include "compiler/ptxas.h"

#include <algorithm>

#include "command/encoding.h"
#include "command/error.h"
#include "command/toolkit.h"
#include "ptx/contraction.h"
#include "ptx/layout.h"

namespace cuweft::compiler {
namespace {

constexpr char kPtxasUsage[] = R"(Usage: ptxas [OPTION...] FILE.ptx
Checks the PTX and writes it out again, since cuweft's driver loads PTX in the place of a cubin.

  -o, --output-file FILE   Write to this file, and not to elf.o
  -V, --version            Print the version

Options that tune NVIDIA's assembler are accepted, and have no effect.
)";

// The options whose value may be the next word.
constexpr std::string_view kWithValue[] = {
    "o",    "output-file", "arch",         "gpu-name", "O",     "opt-level", "m",
    "fmad", "machine",     "maxrregcount", "e",        "entry", "dlcm",      "def-load-cache"};

void checkPtx(std::string_view text, bool mayFuse) {
  const ptx::Module module = ptx::parse(text);
  for (const ptx::Function &function : module.functions) {
    if (function.isKernel && function.isDefined) ptx::layOut(module, function);
    if (!mayFuse && !ptx::findFusibleProducts(function).empty())
      throw Error("cuweft's ptxas lacks --fmad=false: write mul.rn in '{}' instead", function.name);
  }
}

} // namespace

int runPtxas(const Words &arguments) {
  Words inputs;
  Path output = "elf.o";
  bool mayFuse = true;
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    const size_t start = std::min(word->find_first_not_of('-'), word->size());
    const size_t equals = word->find('=');
    const std::string name = word->substr(start, equals - start);
    std::string value = word->substr(equals + 1);
    if (start && equals == std::string::npos && std::ranges::count(kWithValue, name)) {
      if (++word == arguments.end()) throw Error("{} needs a value", word[-1]);
      value = *word;
    }
    if (!start)
      inputs.push_back(*word);
    else if (name == "o" || name == "output-file")
      output = value;
    else if (name == "fmad")
      mayFuse = value != "false";
    else if (name == "h" || name == "help")
      return fmt::print(kPtxasUsage), 0;
    else if (name == "V" || name == "version")
      return fmt::print("{}", versionText("ptxas: NVIDIA (R) Ptx optimizing assembler")), 0;
  }
  if (inputs.size() != 1) throw Error("ptxas needs one file of PTX; see ptxas --help");
  const std::string text = plainText(readFile(inputs[0]), inputs[0]);
  try {
    checkPtx(text, mayFuse);
  } catch (const ptx::Error &error) {
    throw Error("in '{}': {}", inputs[0], error.what());
  }
  writeFile(output, text);
  return 0;
}

} // namespace cuweft::compiler
