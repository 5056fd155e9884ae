#include "compiler/nvrtc/program.h"

#include <algorithm>

#include "command/error.h"
#include "compiler/cuda_source.h"
#include "compiler/plugin_protocol.h"
#include "ptx/module.h"

namespace cuweft::compiler {
namespace {

constexpr int kDefaultArchitecture = 75;

// NVRTC has no host compiler, so it has no header or macro of one.
Words withoutHost() {
  Words arguments = {"-nostdinc", "-fgnuc-version=0", "-Xclang", "-aux-triple", "-Xclang",
                     "",          "-U_LP64"};
  for (const char *macro : {"NVCC", "clang", "clang_major", "clang_minor", "clang_patchlevel",
                            "clang_version", "llvm", "VERSION", "ELF"})
    arguments.push_back(fmt::format("-U__{}__", macro));
  return arguments;
}

struct Settings {
  Options options;
  bool deviceByDefault = false;
  bool searchBesideSource = true;
};

// nvcc would cut the value at its commas.
std::string withEscapedCommas(std::string_view value) {
  std::string escaped;
  for (const char c : value) escaped += c == ',' ? "\\," : std::string(1, c);
  return escaped;
}

// Most of NVRTC's options are nvcc's too.
Settings parseSettings(const Words &arguments) {
  Settings settings;
  Words common = {"-D__CUDACC_RTC__=1", "-U__SIZEOF_INT128__", "-D__NV_BUILTIN_MOVE_FORWARD=1",
                  "-D__NV_BUILTIN_INITIALIZER_LIST=1"};
  for (const std::string &argument : arguments) {
    const std::string_view name = std::string_view(argument).substr(
        std::min(argument.find_first_not_of('-'), argument.size()));
    const size_t separator = argument.find_first_of("= ");
    if (name == "default-device" || name == "device-as-default-execution-space")
      settings.deviceByDefault = true;
    else if (name == "no-source-include")
      settings.searchBesideSource = false;
    else if (name == "builtin-move-forward=false")
      common += {"-U__NV_BUILTIN_MOVE_FORWARD"};
    else if (name == "builtin-initializer-list=false")
      common += {"-U__NV_BUILTIN_INITIALIZER_LIST"};
    else if (name == "dlto" || name == "dlink-time-opt")
      common += {"-rdc=true"};
    else if (name == "device-int128")
      common += {"-D__CUDACC_RTC_INT128__=1"};
    // These only trim or speed up what NVIDIA's compiler does, or allow what Clang always allows.
    else if (startsWithAny(name, {"minimal", "builtin-", "device-float128", "no-cache", "pch",
                                  "create-pch", "use-pch", "modify-stack-limit",
                                  "instantiate-templates-in-pch", "version-ident"}))
      continue;
    else if (separator != std::string::npos && argument[separator] == ' ' &&
             (separator == 2 || !startsWithAny(argument, {"-I", "-D"})))
      common += {argument.substr(0, separator), withEscapedCommas(argument.substr(separator + 1))};
    else
      common.push_back(withEscapedCommas(argument));
  }
  Options &options = settings.options = parseArguments(common);
  if (!options.inputs.empty()) throw Error("'{}' is no option", options.inputs[0].path.string());
  if (options.device.architectures.empty()) options.device.architectures = {{kDefaultArchitecture}};
  options.preprocessor = withoutHost() + options.preprocessor;
  options.goal = Goal::Ptx;
  options.verbose = options.dryRun = false;
  return settings;
}

// Returns the path of the source. The headers go beside it.
Path writeFiles(const RuntimeProgram &program, Settings &settings, ScratchFolder &scratch) {
  const Path folder = scratch.newFile("source");
  create_directory(folder);
  Words &arguments = settings.options.preprocessor;
  arguments.insert(arguments.begin(),
                   {"-I", folder, "-ffile-prefix-map=" + folder.string() + "/="});
  if (settings.searchBesideSource)
    arguments += {"-iquote", absolute(Path(program.name)).parent_path()};

  // Their names may lead anywhere, so Clang is only told that they are there.
  for (const auto &[name, text] : program.headers) {
    const Path file = scratch.newFile("header");
    writeFile(file, text);
    arguments +=
        {"-Xclang", "-remap-file", "-Xclang", (folder / name).string() + ';' + file.string()};
  }

  std::string text = program.source + "\n\n";
  if (settings.deviceByDefault) {
    const Path pragma = scratch.newFile("default_device.h");
    writeFile(pragma, "#pragma clang force_cuda_host_device begin\n"
                      "#pragma clang attribute push(__device__, apply_to = variable(is_global))\n");
    arguments.insert(arguments.begin(), {"-D__CUWEFT_DEFAULT_DEVICE__", "-include", pragma});
    text += "#pragma clang attribute pop\n";
  }
  // Each expression initialises a variable, so that the PTX shows what it stands for.
  size_t index = 0;
  for (const auto &[expression, lowered] : program.loweredNames)
    text += fmt::format("__device__ const volatile void *{}{}_ = (const volatile void *)({});\n",
                        kNameHolder, index++, expression);
  const Path name = Path(program.name).filename();
  const Path source = folder / (name.empty() || name == "." || name == ".." ? "program" : name);
  writeFile(source, text);
  return source;
}

// Each holder starts as the address of a symbol.
void findLoweredNames(RuntimeProgram &program) {
  if (program.loweredNames.empty()) return;
  const ptx::Module module = ptx::parseOutline(program.ptx);
  size_t index = 0;
  for (auto &[expression, lowered] : program.loweredNames) {
    const auto holder = std::ranges::find(
        module.variables, fmt::format("{}{}_", kNameHolder, index++), &ptx::Variable::name);
    lowered.clear();
    if (holder == module.variables.end() || holder->relocations.empty()) continue;
    const ptx::Operand &target = holder->relocations.front().target;
    lowered = target.kind == ptx::Operand::Kind::Function ? module.functions[target.index].name
                                                          : module.variables[target.index].name;
  }
}

void eraseAll(std::string &text, const std::string &part) {
  for (size_t at = 0; (at = text.find(part, at)) != std::string::npos;) text.erase(at, part.size());
}

} // namespace

nvrtcResult RuntimeProgram::compile(const Words &options) {
  ptx.clear();
  nvrtcResult failure = NVRTC_ERROR_INVALID_OPTION;
  try {
    Settings settings = parseSettings(options);
    failure = NVRTC_ERROR_BUILTIN_OPERATION_FAILURE; // Clang is missing, or the disk is full.
    ScratchFolder scratch;
    const Path file = writeFiles(*this, settings, scratch);
    CudaResult result = compileCuda(settings.options, {file}, scratch);
    attempted = true;
    log = std::move(result.diagnostics);
    eraseAll(log, file.parent_path().string() + '/');
    if (!result.succeeded) return NVRTC_ERROR_COMPILATION;
    ptx = std::move(result.ptx);
    failure = NVRTC_ERROR_COMPILATION;
    findLoweredNames(*this);
  } catch (const std::runtime_error &error) {
    ptx.clear();
    log = fmt::format("nvrtc: error: {}\n", error.what());
    return failure;
  }
  return NVRTC_SUCCESS;
}

} // namespace cuweft::compiler
