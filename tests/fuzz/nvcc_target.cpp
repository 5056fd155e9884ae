// An nvcc command line is refused with a message, or becomes the commands of a build. None is run,
// and no file is read or written.
//
// An input is the arguments, one on each line. After each form feed comes a file of more arguments:
// its name on one line, and then its contents.
#include "command/error.h"
#include "compiler/clang_command.h"
#include "compiler/flags.h"
#include "compiler/host_tools.h"
#include "ptx/isa.h"
#include "target.h"

#include <map>
#include <random>
#include <spawn.h>

using namespace cuweft;
using namespace cuweft::compiler;
using ptx::takeUntil;

namespace {

std::map<std::string_view, std::string_view> files;

std::string readFromInput(const Path &path) {
  const auto found = files.find(path.native());
  if (found == files.end()) throw Error("cannot read '{}'", path.string());
  return std::string(found->second);
}

void checkCommand(const Words &command) {
  const std::string text = joinWords(command);
  fuzz::expect(text.find('\0') == std::string::npos, "no argument is cut short by a NUL", text);
  fuzz::expect(splitWords(text) == command, "-v prints the command that is run", text);
}

} // namespace

int posix_spawnp(pid_t *, const char *program, const posix_spawn_file_actions_t *,
                 const posix_spawnattr_t *, char *const[], char *const[]) {
  fuzz::expect(false, "planning runs no command", program);
  return ENOSYS;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  std::string_view input = fuzz::textOf(data, size), lines = takeUntil(input, '\f');
  for (files.clear(); !input.empty();) {
    std::string_view contents = takeUntil(input, '\f');
    const std::string_view name = takeUntil(contents, '\n');
    files[name] = contents;
  }
  Words arguments;
  while (!lines.empty()) {
    std::string_view line = takeUntil(lines, '\n');
    arguments.emplace_back(takeUntil(line, '\0'));
  }

  try {
    const Options options = parseArguments(arguments, readFromInput);
    Words inputs;
    for (const Input &each : options.inputs) inputs.push_back(each.path);
    checkCommand(deviceCommand(options, "unit"));
    checkCommand(hostCommand(options, "unit"));
    for (const Language language : {Language::C, Language::Cpp})
      checkCommand(hostSourceCommand(options, language));
    checkCommand(linkCommand(options, inputs, options.output));
    checkCommand(options.archiverArguments + options.runArguments);
  } catch (const std::runtime_error &error) { // What reportingErrors turns into a message.
    fuzz::expect(*error.what(), "an error has a message");
  }
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  constexpr std::string_view kValues[] = {
      "",      "true", "2",    "sm_90a",       "arch=compute_75,code=[sm_75]",
      "c++14", "cu",   "more", "-Wl,a,\"b c\""};
  std::minstd_rand random(seed);
  if (random() % 4) return LLVMFuzzerMutate(data, size, room);
  const Flag &flag = allFlags()[random() % allFlags().size()];
  std::string words =
      random() % 2 ? fmt::format("-{}", flag.shortName) : fmt::format("--{}", flag.longName);
  if (flag.takes != Flag::Nothing)
    words.append(random() % 2 ? "=" : "\n").append(kValues[random() % std::size(kValues)]);
  std::string text(fuzz::textOf(data, size));
  return fuzz::deliver(text.insert(text.rfind('\n', random() % (size + 1)) + 1, words + '\n'), data,
                       room);
}
