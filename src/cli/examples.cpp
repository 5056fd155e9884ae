#include "cli/commands.h"
#include "command/error.h"
#include "command/toolkit.h"
#include "support/environment.h"
#include "support/toolkit_layout.h"

namespace cuweft::cli {

int examples(CLI::App &app, const Words &arguments) {
  std::string folder = "examples";
  app.add_option("folder", folder, "A new folder for them")->capture_default_str();
  parse(app, arguments);
  if (exists(Path(folder)))
    throw Error("'{}' exists already: name a new folder, as in: cuweft examples FOLDER", folder);
  std::error_code error;
  copy(toolkitPath(toolkit::kExamplesFolder), folder, std::filesystem::copy_options::recursive,
       error);
  if (error) throw Error("cannot copy the examples to '{}': {}", folder, error.message());
  printMessage(fmt::format("the examples are now in '{}'", folder));
  return 0;
}

} // namespace cuweft::cli
