#include "cli/commands.h"
#include "command/error.h"
#include "command/process.h"
#include "command/toolkit.h"
#include "compiler/build.h"
#include "compiler/ptxas.h"

namespace cuweft::cli {
namespace {

struct Command {
  const char *name, *summary;
  Perform *perform;
};

constexpr Command kCommands[] = {
    {"run", "Build a CUDA program if it has changed and run it, or run a Python script", run},
    {"check", "Run a program on the CPU, and report its races, memory errors and deadlocks",
     checkProgram},
    {"debug", "Run a program on the CPU under gdb, which can then stop inside kernels", debug},
    {"cc", "Compile and link, with nvcc's flags",
     [](CLI::App &, const Words &arguments) { return compiler::runNvcc(arguments); }},
    {"prof", "Time a program, count what its kernels do, and say how to speed them up",
     profileProgram},
    {"smi", "Show the devices, their memory and their processes",
     [](CLI::App &, const Words &arguments) -> int {
       become(Words{toolkitPath("bin/nvidia-smi")} + arguments);
     }},
    {"env", "Print the settings with which make, CMake and Python find this toolkit", env},
    {"examples", "Copy the examples into a new folder", examples},
    {"doctor", "Say what is installed and what is missing, and try a program", doctor},
};

// The toolkit has scripts of these names, which run this program with --as=NAME.
constexpr Command kAliases[] = {
    {"compute-sanitizer", "Run a program under one part of `cuweft check`", computeSanitizer},
    {"cuda-gdb", "The same as `cuweft debug`", debug},
    {"ncu", "Count what a program's kernels do, as `cuweft prof` does", ncu},
    {"nsys", "Time a program, as `cuweft prof --no-counters` does", nsys},
    {"nvprof", "Time a program, as `cuweft prof --no-counters` does", nvprof},
    {"nvvp", "Open a profile's page, or that of a program, in a browser", nvvp},
    {"ptxas", "Check PTX",
     [](CLI::App &, const Words &arguments) { return compiler::runPtxas(arguments); }},
};

int perform(const Command &command, const std::string &name, const Words &arguments) {
  CLI::App app(command.summary, name);
  app.option_defaults()->take_last();
  if (command.perform != run)
    app.set_version_flag("--version", name + " of cuweft " CUWEFT_VERSION);
  return command.perform(app, arguments);
}

// A command's own arguments are mostly another program's, so only its name is parsed here.
int dispatch(const Words &words) {
  for (const Command &alias : kAliases)
    if (!words.empty() && words[0] == fmt::format("--as={}", alias.name))
      return perform(alias, alias.name, {words.begin() + 1, words.end()});
  if (!words.empty() && (isSource(words[0]) || isScript(words[0])))
    return perform(kCommands[0], "cuweft run", words);

  CLI::App app("CUDA without the GPU: build CUDA programs, and run them on a GPU or the CPU",
               "cuweft");
  app.set_version_flag("--version", "cuweft " CUWEFT_VERSION);
  for (const Command &command : kCommands) app.add_subcommand(command.name, command.summary);
  if (!words.empty() && words[0].find('/') != std::string::npos && findProgram(words[0]))
    throw Error("to run a program, use: cuweft run {}", joinWords(words));
  if (!words.empty()) parse(app, {words[0]});
  for (const Command &command : kCommands)
    if (app.got_subcommand(command.name))
      return perform(command, "cuweft " + words[0], {words.begin() + 1, words.end()});
  std::cerr << app.help();
  return 1;
}

} // namespace
} // namespace cuweft::cli

int main(int argc, char **argv) {
  using namespace cuweft;
  return reportingErrors([&] { return cli::dispatch({argv + 1, argv + argc}); });
}
