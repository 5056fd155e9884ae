// What nvcc accepts and Clang refuses. After a failed compile, each error that remedies.cpp knows
// is mended in a copy of the file, and Clang tries again. It reads the copy under the original's
// name, and no remedy moves a line, so messages and debug information still fit the original.
#pragma once

#include <map>
#include <optional>

#include "command/files.h"
#include "command/words.h"
#include "compiler/diagnostics.h"

namespace cuweft::compiler {

// How the error starts that names a device function with no definition.
inline constexpr std::string_view kUndefinedError = "device code uses";

class Dialect {
public:
  explicit Dialect(ScratchFolder &scratch) : scratch_(scratch) {}

  // Whether anything was mended, so that another try may get further.
  bool mend(const std::vector<Diagnostic> &diagnostics);

  // Call it after each try. What was reported before any mending keeps that excerpt and column.
  void showOriginals(std::vector<Diagnostic> &diagnostics);

  // Each side's command, with what makes Clang see all the mending so far.
  Words forHost(Words command) const;
  Words forDevice(Words command) const;

private:
  std::optional<std::string> currentText(const std::string &file) const;
  void keep(const std::string &file, const std::string &text);
  bool convertToPlainText(const std::vector<Diagnostic> &diagnostics);

  ScratchFolder &scratch_;
  std::map<std::string, Path> copies_; // By the name that Clang knows the file by.
  std::map<std::string, std::string> originals_;
  bool dropsUnusedFunctions_ = false, seeksSplitFunctions_ = false, raisesStandard_ = false;
};

} // namespace cuweft::compiler
