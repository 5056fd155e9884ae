#include "cli/commands.h"
#include "command/process.h"

namespace cuweft::cli {

int run(CLI::App &app, const Words &arguments) {
  Target target(app, arguments);
  const Words command = target.build();
  if (target.outlastsUs()) become(command);
  return runAttached(command);
}

} // namespace cuweft::cli
