// The PTX of one source: what is wrong with it, and what the host's object gets of it.
#pragma once

#include <optional>
#include <string>

#include "compiler/diagnostics.h"
#include "ptx/module.h"

namespace cuweft::compiler {

struct PtxFault {
  std::string message;
  bool isInStatement = false;
  Location location; // Of that statement in the source, if the PTX has line information.
};

class DeviceCode {
public:
  // The text must outlive it.
  explicit DeviceCode(std::string_view text);

  // What nvcc's assembler refuses: bad inline PTX, and kernels that no GPU can hold.
  std::optional<PtxFault> findFault() const;

  // The symbols that another file would have to define.
  std::vector<std::string> undefinedSymbols() const;

  // What our pass in the host's Clang waits for: the image, and then assembly text.
  std::string forHost(bool relocatable, bool withDebugInfo) const;

private:
  std::string linkerSymbols() const;

  std::string_view text_;
  ptx::Module module_; // After an error, at most an outline.
  std::optional<ptx::Error> error_;
};

} // namespace cuweft::compiler
