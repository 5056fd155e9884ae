#include "compiler/dialect/macros.h"

using namespace clang;

namespace cuweft::compiler {

void MacroShield::MacroDefined(const Token &name, const MacroDirective *directive) {
  const StringRef text = name.getIdentifierInfo()->getName();
  const bool isGiven = sources_.isWrittenInCommandLineFile(name.getLocation());
  // Our headers are configured by these, and use what the C library defines.
  if (isRaised_ || text.starts_with('_') || text.starts_with("CU") || text.starts_with("NV"))
    return;
  for (const MacroDirective *each = directive; each; each = each->getPrevious())
    if (sources_.isInSystemHeader(each->getLocation()) &&
        !sources_.isWrittenInCommandLineFile(each->getLocation()))
      return;

  // "#define half cuda_half" is there to rename something of CUDA's.
  auto *macro = const_cast<MacroInfo *>(directive->getMacroInfo());
  const bool renames = macro->isObjectLike() && macro->getNumTokens() == 1 &&
                       macro->getReplacementToken(0).is(tok::identifier);
  if (!renames || (isGiven && !text.starts_with("cuda"))) macros_.push_back(macro);
}

// A disabled macro is not expanded, but #ifdef still sees it.
void MacroShield::LexedFileChanged(FileID file, LexedFileChangeReason, SrcMgr::CharacteristicKind,
                                   FileID, SourceLocation) {
  const auto entry = sources_.getFileEntryRefForID(file);
  StringRef path = entry ? entry->getName() : "";
  const bool isOurs = path.consume_front(ourFolder_) && !path.starts_with("cccl/");
  if (isOurs == std::exchange(isRaised_, isOurs)) return;
  for (MacroInfo *macro : macros_) isOurs ? macro->DisableMacro() : macro->EnableMacro();
}

} // namespace cuweft::compiler
