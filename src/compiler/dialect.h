// What nvcc accepts and Clang refuses. After a failed compile, each error that the table knows is
// mended in a copy of the file, and Clang tries again. It reads the copy under the original's name,
// and no mending moves a line, so diagnostics and debug information still point at the original.
#pragma once

#include <map>

#include "compiler/diagnostics.h"
#include "compiler/files.h"
#include "compiler/words.h"

namespace cuweft::compiler {

class Dialect {
public:
  // Whether anything was mended, so that another try may get further.
  bool mend(const std::vector<Diagnostic> &diagnostics);

  // The command with all the mending so far.
  Words apply(Words command, bool forDevice, ScratchFolder &scratch) const;

private:
  friend class Mending;

  std::map<std::string, std::string> texts_; // By the name that Clang knows the file by.
  Words droppedArguments_, deviceArguments_;
};

} // namespace cuweft::compiler
