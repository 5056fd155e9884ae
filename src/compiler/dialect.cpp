#include "compiler/dialect.h"

namespace cuweft::compiler {

bool Dialect::mend(const std::vector<Diagnostic> &) { return false; }

Words Dialect::apply(Words command, bool, ScratchFolder &) const { return command; }

} // namespace cuweft::compiler
