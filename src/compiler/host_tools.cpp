#include "compiler/host_tools.h"

#include <algorithm>

#include "command/error.h"
#include "command/process.h"
#include "command/toolkit.h"
#include "compiler/clang_command.h"
#include "compiler/foreign_toolkit.h"
#include "support/toolkit_layout.h"

namespace cuweft::compiler {
namespace {

bool anyStartsWith(const Words &words, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(words, [&](auto &word) { return startsWithAny(word, prefixes); });
}

// Code that Clang has instrumented calls Clang's own libraries.
bool needsClang(const Options &options) {
  return anyStartsWith(options.hostArguments,
                       {"-fsanitize=", "--coverage", "-fprofile-", "-fcoverage-"});
}

// lld links a small program several times faster, but cannot read what GCC's -flto makes.
Words linkerChoice(const Options &options) {
  const auto lld = findLlvmTool("ld.lld");
  if (!lld || lld->filename() != "ld.lld" ||
      anyStartsWith(options.hostArguments, {"-flto", "-fuse-ld="}))
    return {};
  return {"-fuse-ld=lld", "-B" + lld->parent_path().string()};
}

// It comes before GCC's library, so that one OpenMP runtime serves the code of both compilers.
Words openMpLibrary(const Options &options) {
  if (!anyStartsWith(options.hostArguments, {"-fopenmp"})) return {};
  const auto library = findOpenMpLibrary();
  if (!library) throw Error("-fopenmp needs LLVM's libomp, which is not installed");
  return {*library, "-Wl,-rpath," + library->parent_path().string()};
}

// Makefiles name the folder of NVIDIA's libraries outright. It comes after ours, and after the
// stand-ins for those that we lack.
Words libraryFolderArguments(const Options &options) {
  Words own = {libraryFolderArgument()}, foreign;
  for (const std::string &flag : options.libraryFolders)
    (holdsForeignLibraries(flag.substr(2)) ? foreign : own).push_back(flag);
  // CMake reads each -L of our command, and would offer the stand-ins as targets.
  own.push_back("--library-directory=" + toolkitPath(toolkit::kLackingFolder).string());
  return own + foreign;
}

Words runtimeLibraries(const Options &options) {
  if (options.runtime == "none") return {};
  if (options.runtime == "shared") return {"-lcudart"};
  return {"-lcudart_static", "-lrt", "-lpthread", "-ldl"};
}

} // namespace

Words hostCompiler(const Options &options) {
  if (options.hostCompiler.empty()) {
    const auto gcc = needsClang(options) ? std::nullopt : findProgram("g++");
    return gcc ? Words{*gcc} : clangDriver();
  }
  Path name = options.hostCompiler;
  if (std::error_code ignored; is_directory(name, ignored)) name /= "g++";
  if (const auto program = findProgram(name)) return {*program};
  throw Error("cannot find the host compiler '{}'", name.string());
}

Words wrapperArguments(const Options &options) {
  if (!Path(options.hostCompiler).filename().string().starts_with("mpi")) return {};
  const Outcome shown = Process(hostCompiler(options) + Words{"-show"}).finish();
  if (shown.status) throw Error("'{} -show' failed: {}", options.hostCompiler, shown.output);
  Words arguments;
  for (const std::string &word : splitWords(shown.output))
    if (word.starts_with("-I"))
      arguments += {"-I", word.substr(2)};
    else if (startsWithAny(word, {"-D", "-pthread"}))
      arguments += {word};
  return arguments;
}

Words hostSourceCommand(const Options &options, Language language) {
  Words command = hostCompiler(options) + Words{"-x", language == Language::C ? "c" : "c++"};
  if (language == Language::Cpp) command += {"-std=gnu" + options.standard.substr(1)};
  return command + preprocessorArguments(options) + options.hostArguments;
}

std::string libraryFolderArgument() { return "-L" + toolkitPath(toolkit::kLibraryFolder).string(); }

Words linkCommand(const Options &options, const Words &objects, const Path &output) {
  Words command = hostCompiler(options) + Words{"-o", output} + options.hostArguments;
  if (options.partialLink) return command + Words{"-r", "-nostdlib"} + objects;

  command += linkerChoice(options);
  if (options.shared) command += {"-shared"};
  command += libraryFolderArguments(options);
  command += {"-Wl,-rpath," + toolkitPath(toolkit::kLibraryFolder).string()};
  // As with nvcc, libraries may be named in any order, and before the sources.
  command += Words{"-Wl,--start-group"} + options.linkerArguments + objects;
  command += openMpLibrary(options) + options.libraries + runtimeLibraries(options);
  // -ccbin often names gcc, which would leave these out.
  return command + Words{"-Wl,--end-group", "-lstdc++", "-lm"};
}

} // namespace cuweft::compiler
