#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "cli/commands.h"
#include "command/error.h"
#include "command/process.h"
#include "command/toolkit.h"
#include "compiler/build.h"

namespace cuweft::cli {
namespace {

// These are programs of their own, which also go by the names of NVIDIA's tools.
int handOver(const char *program, Words arguments) {
  arguments.insert(arguments.begin(), toolkitPath(program));
  become(arguments);
}
int prof(const Words &arguments) { return handOver("bin/cuweft-prof", arguments); }
int smi(const Words &arguments) { return handOver("bin/nvidia-smi", arguments); }

struct Command {
  const char *name;
  const char *summary;
  const char *usage;
  int (*perform)(const Words &arguments);
};

constexpr Command kCommands[] = {
    {"run", "Build a CUDA program if it has changed, and run it",
     "cuweft run FILE... [NVCC FLAG...] [-- PROGRAM ARGUMENT...]", run},
    {"check", "Run a program on the CPU, and report its races, memory errors and deadlocks",
     "cuweft check [OPTION...] FILE.cu... [NVCC FLAG...] [-- PROGRAM ARGUMENT...]\n"
     "       cuweft check [OPTION...] -- PROGRAM [ARGUMENT...]\n"
     "  --only KIND,...   report these kinds alone, such as race,out-of-bounds\n"
     "  --suppress FILE   leave out the findings that the file names\n"
     "  --json FILE       also write the findings as JSON\n"
     "  --sarif FILE      also write them as SARIF",
     checkProgram},
    {"debug", "Run a program on the CPU under gdb, which can then stop inside kernels",
     "cuweft debug [GDB OPTION...] FILE.cu... [NVCC FLAG...] [-- PROGRAM ARGUMENT...]\n"
     "       cuweft debug [GDB OPTION...] PROGRAM [-- ARGUMENT...]\n"
     "  Build a PROGRAM with -g -G. In gdb, see: help cuda, help info cuda, help set cuda",
     debug},
    {"cc", "Compile and link, with nvcc's flags", nullptr, compiler::runNvcc},
    {"prof", "Time a program, count what its kernels do, and say how to speed them up", nullptr,
     prof},
    {"smi", "Show the devices, their memory and their processes", nullptr, smi},
    {"env", "Print the settings with which make and CMake find this toolkit",
     "eval \"$(cuweft env)\"", env},
    {"doctor", "Say what is installed and what is missing, and try a program", "cuweft doctor",
     doctor},
};

// A command's own arguments are mostly another program's, so only its name is parsed here.
int dispatch(int argc, char **argv) {
  if (Path(argv[0]).filename() == "cuda-gdb")
    return reportingErrors([&] { return debug({argv + 1, argv + argc}); });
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
      return reportingErrors([&] { return command.perform(arguments); });
    std::cout << command.summary << "\nUsage: " << command.usage << '\n';
    return 0;
  }
  std::cerr << app.help();
  return 1;
}

} // namespace
} // namespace cuweft::cli

int main(int argc, char **argv) { return cuweft::cli::dispatch(argc, argv); }
