// Calls of OpenBLAS's routines, through their Fortran interface.
#pragma once

#include "libs/common/elements.h"

#include <cuweft/blas/types.h>

#include <variant>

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
  static constexpr size_t kMaxArguments = 20;
  template <size_t> using Word = uintptr_t;

  template <class Result, size_t... kIndex>
  Result callWith(const Arguments &arguments, std::index_sequence<kIndex...>) const {
    return reinterpret_cast<Result (*)(Word<kIndex>...)>(function_)(
        (kIndex < arguments.size() ? addressOf(arguments[kIndex]) : 1)...);
  }

  void *function_;
};

// One argument of a routine of LAPACK.
class LapackArgument {
public:
  LapackArgument(int value) : value_(value) {}
  LapackArgument(char letter) : value_(letter) {}
  LapackArgument(const View &array) : value_(array.data) {}

  const void *address() const {
    if (std::byte *const *array = std::get_if<std::byte *>(&value_)) return *array;
    return std::visit([](const auto &value) -> const void * { return &value; }, value_);
  }

private:
  std::variant<int, char, std::byte *> value_;
};

// The work areas that a routine takes, each with its length, and whose lengths it can be asked.
enum class WorkAreas { None, Elements, ElementsRealsAndIntegers };

// Running work cannot fail a call, so a call whose work needs LAPACK checks for it first.
void requireLapack();

// Calls the routine for this type, and gives its `info`. The name is that of the complex routine,
// so "ungqr" and "hetrd" also stand for "orgqr" and "sytrd". `afterAreas` follow the work areas.
int lapack(const ElementType &type, std::string_view name,
           std::initializer_list<LapackArgument> arguments, WorkAreas areas = WorkAreas::None,
           const std::vector<LapackArgument> &afterAreas = {});

// Fortran's letters for cuBLAS's options. They fail for an invalid one.
char letterOf(cublasOperation_t op);
char letterOf(cublasFillMode_t fill);
char letterOf(cublasDiagType_t diagonal);
char letterOf(cublasSideMode_t side);

} // namespace cuweft::libs::blas
