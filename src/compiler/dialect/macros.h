// Keeps the user's macros out of our headers, whose parameters and locals have ordinary names.
#pragma once

#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>

namespace cuweft::compiler {

class MacroShield : public clang::PPCallbacks {
public:
  MacroShield(const clang::Preprocessor &preprocessor, llvm::StringRef ourFolder)
      : sources_(preprocessor.getSourceManager()), ourFolder_(ourFolder) {}

  void MacroDefined(const clang::Token &name, const clang::MacroDirective *directive) override;
  void LexedFileChanged(clang::FileID file, LexedFileChangeReason,
                        clang::SrcMgr::CharacteristicKind, clang::FileID,
                        clang::SourceLocation) override;

private:
  const clang::SourceManager &sources_;
  llvm::StringRef ourFolder_;
  std::vector<clang::MacroInfo *> macros_;
  bool isRaised_ = false;
};

} // namespace cuweft::compiler
