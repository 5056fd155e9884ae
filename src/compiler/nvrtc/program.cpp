#include "compiler/nvrtc/program.h"

#include <algorithm>

#include "command/error.h"
#include "compiler/cuda_source.h"
#include "compiler/device_symbols.h"

namespace cuweft::compiler {
namespace {

constexpr int kDefaultArchitecture = 75;

struct Settings {
  Options options;
  bool deviceByDefault = false;
  bool searchBesideSource = true;
};

// Most of NVRTC's options are nvcc's too.
Settings parseSettings(const Words &arguments) {
  Settings settings;
  Words common;
  for (const std::string &argument : arguments) {
    const std::string_view name = std::string_view(argument).substr(
        std::min(argument.find_first_not_of('-'), argument.size()));
    const size_t separator = argument.find_first_of("= ");
    if (name == "default-device" || name == "device-as-default-execution-space")
      settings.deviceByDefault = true;
    else if (name == "no-source-include")
      settings.searchBesideSource = false;
    // These only trim or speed up what NVIDIA's compiler does, or allow what Clang always allows.
    else if (startsWithAny(name,
                           {"minimal", "builtin-", "device-int128", "device-float128", "no-cache",
                            "pch", "create-pch", "use-pch", "instantiate-templates-in-pch"}))
      continue;
    else if (separator != std::string::npos && argument[separator] == ' ' &&
             (separator == 2 || !startsWithAny(argument, {"-I", "-D"})))
      common += {argument.substr(0, separator), argument.substr(separator + 1)};
    else
      common.push_back(argument);
  }
  Options &options = settings.options = parseArguments(common);
  if (!options.inputs.empty()) throw Error("'{}' is no option", options.inputs[0].path.string());
  if (options.device.architectures.empty()) options.device.architectures = {{kDefaultArchitecture}};
  options.cudaArguments += {"-D__CUDACC_RTC__=1", "-D__CUDACC_RTC_INT128__=1"};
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
    writeFile(pragma, "#pragma clang force_cuda_host_device begin\n");
    arguments += {"-include", pragma};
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

// Removes the line ".global .u64 HOLDER = NAME;" or "... = generic(NAME);", and returns the name.
std::string takeLoweredName(std::string &ptx, size_t index) {
  const std::string holder = fmt::format(" {}{}_ = ", kNameHolder, index);
  const size_t at = ptx.find(holder);
  if (at == std::string::npos) return {};
  const size_t lineStart = ptx.rfind('\n', at) + 1, end = ptx.find(';', at);
  std::string name = ptx.substr(at + holder.size(), end - at - holder.size());
  if (name.starts_with("generic(")) name = name.substr(8, name.find(')') - 8);
  ptx.erase(lineStart, end + 1 - lineStart);
  return name;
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
  } catch (const std::runtime_error &error) {
    log = fmt::format("nvrtc: error: {}\n", error.what());
    return failure;
  }
  size_t index = 0;
  for (auto &[expression, lowered] : loweredNames) lowered = takeLoweredName(ptx, index++);
  return NVRTC_SUCCESS;
}

} // namespace cuweft::compiler
