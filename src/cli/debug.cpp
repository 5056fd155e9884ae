#include "cli/commands.h"
#include "command/error.h"
#include "command/process.h"
#include "command/toolkit.h"
#include "support/settings.h"

#include <algorithm>
#include <unistd.h>

namespace cuweft::cli {
namespace {

constexpr char kExtension[] = "lib64/cuweft/gdb/cuweft-gdb.py";

// gdb's options that may stand among nvcc's flags. It takes each after one dash or two.
constexpr std::string_view kGdbSwitches[] = {"batch", "batch-silent", "q",  "quiet", "silent",
                                             "nx",    "nh",           "nw", "tui",   "fullname"};
constexpr std::string_view kGdbOptions[] = {
    "ex",           "eval-command", "iex", "init-eval-command", "command",     "ix",
    "init-command", "cd",           "tty", "directory",         "interpreter", "i"};

struct GdbCommand {
  Words gdb;
  Words target;    // Sources and nvcc's flags, or what only gdb knows the meaning of.
  Words arguments; // The program's.
};

// These are two other programs' options, which are only sorted here.
GdbCommand sortWords(const Words &words) {
  GdbCommand request;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "--" || *word == "--args" || *word == "-args") {
      const bool namesProgram = *word != "--" || request.target.empty();
      if (++word != words.end() && namesProgram) request.target.push_back(*word++);
      request.arguments.assign(word, words.end());
      break;
    }
    const size_t dashes = std::min(word->find_first_not_of('-'), word->size()),
                 equals = word->find('=');
    const std::string name = dashes ? word->substr(dashes, equals - dashes) : "";
    // Both have -x: nvcc's names a language, and gdb's a file.
    const bool isScript = name == "x" && word + 1 != words.end() && word[1] != "cu";
    const bool takesValue = isScript || std::ranges::count(kGdbOptions, name);
    (takesValue || std::ranges::count(kGdbSwitches, name) ? request.gdb : request.target)
        .push_back(*word);
    if (!takesValue || equals != std::string::npos) continue;
    if (++word == words.end()) throw Error("{} needs a value", word[-1]);
    request.gdb.push_back(*word);
  }
  return request;
}

void chooseTheCpu() {
  const std::string_view device = setting::kDevice.value().value_or("auto");
  if (device == "gpu")
    throw Error("CUWEFT_DEVICE is gpu, but this debugger works on the CPU device alone: unset it, "
                "or use NVIDIA's cuda-gdb");
  if (device != "auto") return;
  if (access("/dev/nvidiactl", F_OK) == 0)
    printMessage("kernels will run on the CPU: only NVIDIA's cuda-gdb can stop them on the GPU");
  setenv(setting::kDevice.name, "cpu", true);
}

} // namespace

int debug(CLI::App &app, const Words &arguments) {
  app.footer("  cuweft debug [GDB OPTION...] FILE.cu... [NVCC FLAG...] [-- PROGRAM ARGUMENT...]\n"
             "  cuweft debug [GDB OPTION...] PROGRAM [-- ARGUMENT...]\n"
             "Build a PROGRAM with -g -G. In gdb, see: help cuda, help info cuda, help set cuda");
  if (app.get_name() != "cuda-gdb" && (arguments == Words{"--help"} || arguments == Words{"-h"}))
    parse(app, arguments);
  GdbCommand request = sortWords(arguments);
  const auto gdb = findProgram("gdb");
  if (!gdb) throw Error("gdb is not installed; on Debian and Ubuntu: sudo apt install gdb");
  chooseTheCpu();

  std::optional<compiler::CachedProgram> program;
  if (std::ranges::any_of(request.target, isSource))
    request.target = {program.emplace(request.target + Words{"-g", "-G"}).path()};
  if (!request.arguments.empty()) request.target.insert(request.target.end() - 1, "--args");
  const Words command = Words{*gdb, "-ix", toolkitPath(kExtension)} + request.gdb + request.target +
                        request.arguments;
  if (!program || program->isKept()) become(command);
  return runAttached(command);
}

} // namespace cuweft::cli
