#include "compiler/nvvm/program.h"

#include <algorithm>

#include "command/error.h"
#include "command/process.h"
#include "compiler/clang_command.h"
#include "support/environment.h"

namespace cuweft::compiler {
namespace {

constexpr Architecture kDefaultArchitecture{75};

DeviceOptions parseOptions(const Words &options) {
  DeviceOptions device{.architectures = {kDefaultArchitecture}};
  const std::pair<std::string_view, std::optional<bool> &> switches[] = {
      {"-ftz", device.flushToZero},
      {"-prec-sqrt", device.preciseSquareRoot},
      {"-prec-div", device.preciseDivision},
      {"-fma", device.fuseMultiplyAdd}};
  for (const std::string &option : options) {
    const size_t equals = option.find('=');
    const std::string name = option.substr(0, equals), value = option.substr(equals + 1);
    const auto *found =
        std::ranges::find_if(switches, [&](auto &row) { return row.first == name; });
    if (found != std::end(switches) && (value == "0" || value == "1"))
      found->second = value == "1";
    else if (name == "-arch")
      device.architectures = {parseArchitecture(value)};
    else if (option == "-opt=0" || option == "-opt=3")
      device.debug = value == "0";
    // The IR's own metadata says whether there are lines.
    else if (option != "-g" && option != "-generate-line-info" && option != "-gen-lto" &&
             name != "-jump-table-density")
      throw Error("{} is an unsupported option", option);
  }
  return device;
}

} // namespace

nvvmResult NvvmProgram::compile(const Words &options) {
  ptx.clear();
  log.clear();
  if (modules.empty()) return NVVM_ERROR_NO_MODULE_IN_PROGRAM;
  nvvmResult failure = NVVM_ERROR_INVALID_OPTION;
  try {
    Words command = nvvmCommand(parseOptions(options));
    // Numba asks four times for each kernel: it verifies and compiles, for PTX and for LTO.
    thread_local std::pair<Words, NvvmProgram> last;
    if (last.first == command && last.second.modules == modules)
      return *this = last.second, NVVM_SUCCESS;

    failure = NVVM_ERROR_COMPILATION;
    ScratchFolder scratch;
    const Path result = scratch.newFile("result.ptx");
    Words files = {"/dev/null", "-o", result};
    for (const Module &module : modules) {
      const Path file = scratch.newFile("module");
      writeFile(file, module.code);
      files += {"-mllvm", fmt::format("-cuweft-nvvm-{}={}={}", module.isLazy ? "library" : "module",
                                      file.string(), module.name)};
    }
    const Outcome outcome = Process(command + files).finish();
    log = outcome.output;
    // Numba never shows the log.
    if (outcome.status)
      return printHint("libNVVM failed: " + log.substr(0, log.find('\n'))), failure;
    ptx = readFile(result);
    last = {std::move(command), *this};
  } catch (const std::runtime_error &error) {
    log = fmt::format("libnvvm: error: {}\n", error.what());
    return failure;
  }
  return NVVM_SUCCESS;
}

} // namespace cuweft::compiler
