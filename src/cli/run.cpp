#include <algorithm>

#include "cli/commands.h"
#include "command/process.h"
#include "compiler/program_cache.h"

namespace cuweft::cli {

int run(const Words &arguments) {
  const auto dashes = std::ranges::find(arguments, "--");
  const compiler::CachedProgram program({arguments.begin(), dashes});
  Words command = {program.path()};
  if (dashes != arguments.end()) command.insert(command.end(), dashes + 1, arguments.end());
  if (program.isKept()) become(command);
  return runAttached(command);
}

} // namespace cuweft::cli
