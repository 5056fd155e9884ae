#include "compiler/build.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <unistd.h>

#include "command/encoding.h"
#include "command/error.h"
#include "command/process.h"
#include "command/toolkit.h"
#include "compiler/clang_command.h"
#include "compiler/cuda_source.h"
#include "compiler/foreign_toolkit.h"
#include "compiler/host_tools.h"
#include "support/environment.h"
#include "support/toolkit_layout.h"

namespace cuweft::compiler {
namespace {

bool isSource(const Input &input) { return input.language != Language::Linkable; }

// The prerequisites in the first of make's rules, whose target is one word.
std::vector<Path> readPrerequisites(const Path &file) {
  const std::string rules = readFile(file);
  std::string rule;
  for (const char c : rules.substr(0, rules.find("\n\n"))) {
    if (c == '\'' || c == '"') rule += '\\'; // Only to a shell are they special.
    if (c != '$' || !rule.ends_with('$')) rule += c;
  }
  const Words words = splitWords(rule);
  return {words.begin() + !words.empty(), words.end()};
}

class Build {
public:
  Build(const Options &options, std::vector<Path> *filesRead)
      : options_(options), filesRead_(filesRead) {}

  void run() {
    checkInputs();
    switch (options_.goal) {
    case Goal::Preprocessed:
    case Goal::Dependencies: return preprocess();
    case Goal::Ptx:
      for (const Input &input : options_.inputs) writePtx(input);
      return;
    case Goal::HostSource:
      for (const Input &input : options_.inputs) writeHostSource(input);
      return;
    case Goal::Object:
      for (const Input &input : options_.inputs)
        if (isSource(input)) compile(input, outputFor(input, ".o"));
      return;
    case Goal::DeviceLink: return linkDevice();
    case Goal::Archive: return archive();
    default: return link();
    }
  }

private:
  void checkInputs() const {
    if (options_.inputs.empty()) throw Error("no input files (--help lists the flags)");
    for (const auto &[path, language] : options_.inputs) {
      std::error_code ignored;
      // Build systems ask for the host compiler's version with a source that is not there.
      const bool mayBeAbsent = options_.dryRun || (!options_.hostArguments.empty() &&
                                                   path.filename().string().starts_with('.'));
      if (!mayBeAbsent && access(path.c_str(), R_OK))
        throw Error("cannot read '{}': {}", path.string(), std::strerror(errno));
      if (is_directory(path, ignored)) throw Error("'{}' is a folder", path.string());
      if (language == Language::Unknown)
        throw Error("'{}' has no extension that names a language (for CUDA, add -x cu)",
                    path.string());
      if (equivalent(path, options_.output, ignored) && language != Language::Linkable)
        throw Error("-o would overwrite the source '{}'", path.string());
    }
    const bool oneResultEach = options_.goal == Goal::Object || options_.goal == Goal::Ptx ||
                               options_.goal == Goal::HostSource;
    if (oneResultEach && !options_.output.empty() &&
        std::ranges::count_if(options_.inputs, isSource) > 1)
      throw Error("-o names one file, but each of the sources makes its own");
  }

  Path outputOr(const Path &name) const {
    return options_.output.empty() ? options_.outputFolder / name : options_.output;
  }

  Path outputFor(const Input &input, const std::string &extension) const {
    return outputOr(input.path.filename().replace_extension(extension));
  }

  void execute(const Words &command) const {
    if (!announce(options_, command)) return;
    if (const int status = runAttached(command)) throw StepFailed{status};
  }

  // The flags that make a compiler write the rule for `result`.
  Words dependencyArguments(const Path &result) {
    if (filesRead_) return {"-MD", "-MT", "result", "-MF", scratch_.path() / "rule"};
    const DependencyOptions &wish = options_.dependencies;
    if (!wish.wanted) return {};
    const std::string file =
        wish.file.empty() ? Path(result).replace_extension(".d").string() : wish.file;
    return Words{wish.systemHeaders ? "-MD" : "-MMD", "-MF", file} + ruleArguments(result);
  }

  Words ruleArguments(const Path &result) const {
    const DependencyOptions &wish = options_.dependencies;
    Words arguments = wish.target.empty() ? Words{"-MQ", result} : Words{"-MT", wish.target};
    if (wish.phonyTargets) arguments += {"-MP"};
    return arguments;
  }

  std::string compileCudaSource(const Input &input, const Path &object, const Path &result) {
    if (input.language == Language::Ptx && object.empty())
      return options_.dryRun ? "" : readPtxSource(options_, input.path);
    if (input.language != Language::Cuda)
      throw Error("'{}' is no CUDA source, so it has no device code", input.path.string());
    const bool colours = isatty(STDERR_FILENO) &&
                         environmentValue("TERM").value_or("dumb") != "dumb" &&
                         !environmentValue("NO_COLOR");
    // As with nvcc, -ptx stops before the step that would refuse it.
    const bool checkPtx =
        options_.device.checkPtx && (options_.goal != Goal::Ptx || options_.ptxExtension != ".ptx");
    CudaResult compiled = compileCuda(options_,
                                      {input.path, object, dependencyArguments(result), colours,
                                       options_.goal == Goal::HostSource, checkPtx},
                                      scratch_);
    fmt::print(stderr, "{}", compiled.diagnostics);
    if (!compiled.succeeded) throw StepFailed{};
    if (options_.keep && !options_.dryRun)
      writeFile(options_.keepFolder / input.path.filename().replace_extension(".ptx"),
                compiled.ptx);
    return std::move(compiled.ptx);
  }

  void compileHostSource(const Input &input, const Path &object, const Path &result) {
    if (!access(input.path.c_str(), R_OK) && isWide(readFile(input.path)))
      throw Error("'{}' is saved as UTF-16 or UTF-32, which the host compiler cannot read: save it "
                  "as UTF-8",
                  input.path.string());
    execute(hostSourceCommand(options_, input.language) + dependencyArguments(result) +
            Words{"-c", input.path, "-o", object});
  }

  void compile(const Input &input, const Path &object) {
    const Path result = options_.goal == Goal::Object ? object : outputFor(input, ".o");
    if (input.language == Language::Ptx) {
      if (filesRead_) filesRead_->push_back(input.path);
      return wrapPtx(options_, input.path, object);
    }
    if (input.language == Language::Cuda)
      compileCudaSource(input, object, result);
    else
      compileHostSource(input, object, result);
    if (filesRead_ && !options_.dryRun)
      std::ranges::move(readPrerequisites(scratch_.path() / "rule"),
                        std::back_inserter(*filesRead_));
  }

  // The objects of all the sources, and the inputs that were objects or libraries already.
  Words compileAll() {
    Words objects;
    for (const Input &input : options_.inputs) {
      const Path name = input.path.filename().replace_extension(".o");
      objects.push_back(isSource(input) ? scratch_.newFile(name.string()) : input.path);
      if (isSource(input)) compile(input, objects.back());
    }
    return objects;
  }

  void writePtx(const Input &input) {
    const Path output = outputFor(input, options_.ptxExtension);
    std::string ptx = compileCudaSource(input, {}, output);
    // Programs read a binary image into memory as it is, and drivers look for the end of the text.
    if (options_.ptxExtension != ".ptx") ptx += '\0';
    if (options_.dryRun) return;
    if (output == "-")
      fmt::print("{}", ptx);
    else
      writeFile(output, ptx);
  }

  // nvcc rewrites the source as C++. We have only its compiled form to offer.
  void writeHostSource(const Input &input) {
    const Path output = outputOr(input.path.filename().concat(".cpp.ii")),
               assembly = scratch_.newFile("host.s");
    compileCudaSource(input, assembly, output);
    if (!options_.dryRun)
      writeFile(output, fmt::format("asm(R\"cuweft(\n{})cuweft\");\n", readFile(assembly)));
  }

  void preprocess() {
    const DependencyOptions &wish = options_.dependencies;
    const bool onlyRules = options_.goal == Goal::Dependencies;
    const Path output = onlyRules && !wish.file.empty() ? Path(wish.file) : options_.output;
    std::string text;
    for (const Input &input : options_.inputs) {
      if (!isSource(input) || input.language == Language::Ptx) continue;
      const Path part = scratch_.newFile("preprocessed");
      Words command = input.language == Language::Cuda
                          ? deviceCommand(options_, "unit")
                          : hostSourceCommand(options_, input.language);
      const Path object = options_.outputFolder / input.path.filename().replace_extension(".o");
      command += onlyRules
                     ? Words{wish.systemHeaders ? "-M" : "-MM", "-MF", part} + ruleArguments(object)
                     : Words{"-E", "-o", part};
      execute(command + Words{input.path});
      if (!options_.dryRun) text += readFile(part);
    }
    if (output.empty() || output == "-")
      fmt::print("{}", text);
    else if (!options_.dryRun)
      writeFile(output, text);
  }

  // Each object registers its own device code, and the runtime links it when the program starts.
  // So the object that build systems ask for has nothing to hold.
  void linkDevice() {
    compileAll();
    execute(hostCompiler(options_) +
            Words{"-x", "c", "-c", "/dev/null", "-o", outputOr("a_dlink.o")});
  }

  void archive() {
    const Path output = outputOr("a.a");
    const Words objects = compileAll();
    if (!options_.dryRun) std::filesystem::remove(output);
    execute(Words{options_.archiver, "crs"} + options_.archiverArguments + Words{output} + objects);
  }

  void link() {
    const Path output = outputOr("a.out");
    const Path rule = scratch_.newFile("rule");
    Words command = linkCommand(options_, compileAll(), output);
    if (filesRead_) command += {"-Xlinker", "--dependency-file=" + rule.string()};
    try {
      execute(command);
    } catch (const StepFailed &) {
      fmt::print(stderr, "{}", explainLackingLibraries(options_.libraries));
      throw;
    }
    if (filesRead_)
      std::ranges::copy_if(readPrerequisites(rule), std::back_inserter(*filesRead_),
                           [&](const Path &file) { return file.parent_path() != scratch_.path(); });
    if (options_.goal == Goal::Run) execute(Words{absolute(output)} + options_.runArguments);
  }

  const Options &options_;
  std::vector<Path> *filesRead_;
  ScratchFolder scratch_;
};

// Build systems learn the toolkit's layout and the default architecture from these lines.
void describeToolkit(const Options &options) {
  fmt::print(stderr, "#$ TOP={}\n", toolkitRoot().string());
  std::string includes = fmt::format("\"-I{}\"", toolkitPath(toolkit::kIncludeFolder).string());
  if (const auto cccl = findBundledCccl()) includes += fmt::format(" \"-I{}\"", cccl->string());
  fmt::print(stderr, "#$ INCLUDES={}\n", includes);
  fmt::print(stderr, "#$ LIBRARIES={}\n", joinWords({libraryFolderArgument()}));
  fmt::print(stderr, "#$ : -arch compute_{}\n",
             chooseArchitecture(options.device.architectures).number);
}

void listArchitectures(std::string_view prefix) {
  for (const int number : namedArchitectures()) fmt::print("{}{}\n", prefix, number);
}

} // namespace

void build(Options options, std::vector<Path> *filesRead) {
  switch (options.goal) {
  case Goal::Help: return fmt::print("{}", describeFlags());
  case Goal::Version: return fmt::print("{}", versionText("nvcc: NVIDIA (R) Cuda compiler driver"));
  case Goal::ListCodes: return listArchitectures("sm_");
  case Goal::ListArchitectures: return listArchitectures("compute_");
  default:
    if (isLlvmBundled() && !findProgram("g++"))
      throw Error("CUDA C++ needs g++, as it does with NVIDIA's nvcc: install your system's "
                  "package of that name");
    if (options.verbose) describeToolkit(options);
    options.preprocessor += wrapperArguments(options);
    Build(options, filesRead).run();
  }
}

int runNvcc(const Words &arguments) {
  return reportingErrors([&] {
    build(parseCommandLine(arguments));
    return 0;
  });
}

} // namespace cuweft::compiler
