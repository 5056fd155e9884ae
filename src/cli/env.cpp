#include "cli/commands.h"
#include "cli/environment.h"

namespace cuweft::cli {

int env(CLI::App &app, const Words &arguments) {
  parse(*app.footer("Use it as: eval \"$(cuweft env)\""), arguments);
  for (const auto &[name, value, isPrepended] : toolkitVariables(usesGpu()))
    fmt::print("export {}={}{}\n", name, joinWords({value}),
               isPrepended ? fmt::format("\"${{{0}:+:${0}}}\"", name) : "");
  return 0;
}

} // namespace cuweft::cli
