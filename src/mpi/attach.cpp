// Makes the program's MPI aware of CUDA, as the CPU device's driver is loaded.
#include "mpi/binding.h"
#include "mpi/buffers.h"
#include "mpi/imports.h"

#include <algorithm>
#include <cassert>
#include <tuple>

namespace cuweft::mpi {
namespace {

// A function ignores the words after its last parameter, so this one type serves for every call.
template <size_t> using Word = uintptr_t;
template <size_t... kIndexes> using Function = int (*)(Word<kIndexes>...);
template <size_t... kIndexes> Function<kIndexes...> functionOf(std::index_sequence<kIndexes...>);
using AnyCall = decltype(functionOf(std::make_index_sequence<kMostParameters>()));

struct Call {
  std::string symbol;
  Signature signature;
  AnyCall target;
};

// Never destroyed, as static destructors may call MPI.
std::array<const Call *, kMostCalls> calls;
TypeQueries typeQueries;

[[gnu::noinline]] int forward(size_t index, Arguments arguments) {
  const Call &call = *calls[index];
  exposeBuffers(call.symbol, call.signature, typeQueries, arguments);
  return std::apply(call.target, arguments);
}

template <size_t kIndex, class... Words> int standIn(Words... words) {
  return forward(kIndex, {words...});
}

template <size_t... kIndexes> AnyCall standInAt(size_t index, std::index_sequence<kIndexes...>) {
  static constexpr AnyCall kStandIns[] = {standIn<kIndexes>...};
  return kStandIns[index];
}

int queryCudaSupport() { return 1; }

void *replacementFor(const char *symbol, const LoadedObjects &objects) {
  if (std::string_view(symbol) == "MPIX_Query_cuda_support")
    return reinterpret_cast<void *>(queryCudaSupport);
  std::optional<Signature> signature = signatureOf(symbol);
  if (!signature) return nullptr;
  const auto call = std::ranges::find_if(
      calls, [&](const Call *known) { return !known || known->symbol == symbol; });
  assert(call != calls.end());
  if (!*call) {
    void *target = objects.definitionOf(symbol);
    if (!target) return nullptr;
    *call = new Call{symbol, std::move(*signature), reinterpret_cast<AnyCall>(target)};
  }
  return reinterpret_cast<void *>(
      standInAt(call - calls.begin(), std::make_index_sequence<kMostCalls>()));
}

[[gnu::constructor]] void attach() {
  liftDefaultBinding();
  const LoadedObjects objects;
  if (!objects.haveOneNamed("libmpi")) return;
  const auto find = [&]<class T>(T &function, const char *symbol) {
    return function = reinterpret_cast<T>(objects.definitionOf(symbol));
  };
  if (find(typeQueries.size, "PMPI_Type_size_x") &&
      find(typeQueries.extent, "PMPI_Type_get_extent_x") &&
      find(typeQueries.trueExtent, "PMPI_Type_get_true_extent_x"))
    objects.redirect([&](const char *symbol) { return replacementFor(symbol, objects); });
}

} // namespace
} // namespace cuweft::mpi
