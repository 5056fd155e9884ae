// Calls of OpenBLAS's routines, through their Fortran interface.
#pragma once

#include "libs/common/elements.h"

#include <cuweft/blas/types.h>

#include <utility>

namespace cuweft::libs::blas {

// Fortran's routines take all arguments by address, and after them the lengths of their strings.
class Fortran {
public:
  using Arguments = std::vector<const void *>;

  // Opens OpenBLAS, if this is its first use.
  explicit Fortran(const std::string &name);

  template <class Result = void> Result call(const Arguments &arguments) const {
    return callWith<Result>(arguments, std::make_index_sequence<kMaxArguments>());
  }

private:
  static constexpr size_t kMaxArguments = 16;
  template <size_t> using Word = uintptr_t;

  template <class Result, size_t... kIndex>
  Result callWith(const Arguments &arguments, std::index_sequence<kIndex...>) const {
    return reinterpret_cast<Result (*)(Word<kIndex>...)>(function_)(
        (kIndex < arguments.size() ? addressOf(arguments[kIndex]) : 1)...);
  }

  void *function_;
};

// Fortran's letters for cuBLAS's options. They fail for an invalid one.
char letterOf(cublasOperation_t op);
char letterOf(cublasFillMode_t fill);
char letterOf(cublasDiagType_t diagonal);
char letterOf(cublasSideMode_t side);

} // namespace cuweft::libs::blas
