#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "cli/commands.h"
#include "compiler/build.h"

namespace cuweft::cli {
namespace {

struct Command {
  const char *name;
  const char *summary;
  const char *usage;
  int (*perform)(const Words &arguments);
};

constexpr Command kCommands[] = {
    {"run", "Build a CUDA program if it has changed, and run it",
     "cuweft run FILE... [NVCC FLAG...] [-- PROGRAM ARGUMENT...]", run},
    {"cc", "Compile and link, with nvcc's flags", nullptr, compiler::runNvcc},
    {"env", "Print the settings with which make and CMake find this toolkit",
     "eval \"$(cuweft env)\"", env},
    {"doctor", "Say what is installed and what is missing, and try a program", "cuweft doctor",
     doctor},
};

// A command's own arguments are mostly another program's, so only its name is parsed here.
int dispatch(int argc, char **argv) {
  CLI::App app("CUDA without the GPU: build CUDA programs, and run them on a GPU or the CPU",
               "cuweft");
  app.set_version_flag("--version", "cuweft " CUWEFT_VERSION);
  app.require_subcommand(0, 1);
  for (const Command &command : kCommands) app.add_subcommand(command.name, command.summary);
  CLI11_PARSE(app, std::min(argc, 2), argv);

  for (const Command &command : kCommands) {
    if (!app.got_subcommand(command.name)) continue;
    const Words arguments(argv + 2, argv + argc);
    if (!command.usage || (arguments != Words{"--help"} && arguments != Words{"-h"}))
      return compiler::reportingErrors([&] { return command.perform(arguments); });
    std::cout << command.summary << "\nUsage: " << command.usage << '\n';
    return 0;
  }
  std::cerr << app.help();
  return 1;
}

} // namespace
} // namespace cuweft::cli

int main(int argc, char **argv) { return cuweft::cli::dispatch(argc, argv); }
