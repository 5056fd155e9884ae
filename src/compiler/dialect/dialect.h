// What nvcc accepts and Clang refuses. After a failed compile, each error that remedies.cpp knows
// is mended in a copy of the file, and Clang tries again. It reads the copy under the original's
// name, and no remedy moves a line, so messages and debug information still fit the original.
#pragma once

#include <map>
#include <optional>

#include "compiler/diagnostics.h"
#include "compiler/files.h"
#include "compiler/words.h"

namespace cuweft::compiler {

class Dialect {
public:
  explicit Dialect(ScratchFolder &scratch) : scratch_(scratch) {}

  // Whether anything was mended, so that another try may get further.
  bool mend(const std::vector<Diagnostic> &diagnostics);

  // What makes Clang see all the mending so far.
  Words hostArguments() const;
  Words deviceArguments() const;

private:
  std::optional<std::string> currentText(const std::string &file) const;
  void keep(const std::string &file, const std::string &text);
  bool convertWideFiles(const std::vector<Diagnostic> &diagnostics);

  ScratchFolder &scratch_;
  std::map<std::string, Path> copies_; // By the name that Clang knows the file by.
  bool dropsUnusedFunctions_ = false;
};

} // namespace cuweft::compiler
