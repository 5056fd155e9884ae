#include "mpi/calls.h"

#include <algorithm>
#include <cctype>
#include <string>

namespace cuweft::mpi {
namespace {

// Parameters are these words, and any other is of no concern:
//   in, out      a buffer that is read or written, whose size is the next count and type
//   in?, out?    the same, but this rank may leave it alone
//   in+, out+    a buffer whose size we do not follow
//   peer         the rank for the buffers before it
//   *name        a pointer that MPI's own code follows, so it must be the host's
// A row also stands for its non-blocking and persistent forms, such as Isend and Send_init.
struct Row {
  std::string_view name, parameters;
};

// clang-format off
constexpr Row kRows[] = {
  {"Send", "in count type peer"},
  {"Bsend", "in count type peer"},
  {"Rsend", "in count type peer"},
  {"Ssend", "in count type peer"},
  {"Recv", "out count type peer tag comm *result"},
  {"Mrecv", "out? count type *message *result"},
  {"Sendrecv", "in count type peer tag out count type peer"},
  {"Sendrecv_replace", "out count type peer"},
  {"Pack", "in count type out+ bytes *position"},
  {"Unpack", "in+ bytes *position out count type"},
  {"Pack_external", "*format in count type out+ bytes *position"},
  {"Unpack_external", "*format in+ bytes *position out count type"},
  {"Buffer_attach", "*buffer"},
  {"Free_mem", "*base"},
  {"Get_address", "out+ *address"},
  {"Address", "out+ *address"},

  {"Bcast", "out? count type"},
  {"Gather", "in count type out+"},
  {"Gatherv", "in count type out+ *counts *displacements"},
  {"Scatter", "in+ count type out count type"},
  {"Scatterv", "in+ *counts *displacements type out count type"},
  {"Allgather", "in count type out+"},
  {"Allgatherv", "in count type out+ *counts *displacements"},
  {"Alltoall", "in+ count type out+"},
  {"Alltoallv", "in+ *counts *displacements type out+ *counts *displacements"},
  {"Alltoallw", "in+ *counts *displacements *types out+ *counts *displacements *types"},
  {"Neighbor_allgather", "in+ count type out+"},
  {"Neighbor_allgatherv", "in+ count type out+ *counts *displacements"},
  {"Neighbor_alltoall", "in+ count type out+"},
  {"Neighbor_alltoallv", "in+ *counts *displacements type out+ *counts *displacements"},
  {"Neighbor_alltoallw", "in+ *counts *displacements *types out+ *counts *displacements *types"},
  {"Reduce", "in out? count type"},
  {"Allreduce", "in out count type"},
  {"Reduce_local", "in out count type"},
  {"Reduce_scatter", "in+ out+ *counts"},
  {"Reduce_scatter_block", "in+ out count type"},
  {"Scan", "in out count type"},
  {"Exscan", "in out? count type"},

  {"Win_create", "out+"},
  {"Win_attach", "window out+"},
  {"Win_detach", "window in+"},
  {"Put", "in count type peer"},
  {"Rput", "in count type peer"},
  {"Get", "out count type peer"},
  {"Rget", "out count type peer"},
  {"Accumulate", "in count type peer"},
  {"Raccumulate", "in count type peer"},
  {"Get_accumulate", "in+ count type out count type peer"},
  {"Rget_accumulate", "in+ count type out count type peer"},
  {"Fetch_and_op", "in+ out+"},
  {"Compare_and_swap", "in+ in+ out+"},

  {"File_read", "file out count type"},
  {"File_read_all", "file out count type"},
  {"File_read_shared", "file out count type"},
  {"File_read_ordered", "file out count type"},
  {"File_read_at", "file offset out count type"},
  {"File_read_at_all", "file offset out count type"},
  {"File_write", "file in count type"},
  {"File_write_all", "file in count type"},
  {"File_write_shared", "file in count type"},
  {"File_write_ordered", "file in count type"},
  {"File_write_at", "file offset in count type"},
  {"File_write_at_all", "file offset in count type"},
};
// clang-format on

// Each has at most four forms, under two prefixes.
static_assert(std::size(kRows) * 4 * 2 <= kMostCalls);

bool dropPrefix(std::string_view &text, std::string_view prefix) {
  return text.starts_with(prefix) && (text.remove_prefix(prefix.size()), true);
}

bool dropSuffix(std::string_view &text, std::string_view suffix) {
  return text.ends_with(suffix) && (text.remove_suffix(suffix.size()), true);
}

// Isend becomes Send, and File_iread becomes File_read.
std::string blockingForm(std::string_view name) {
  if (dropPrefix(name, "File_i")) return "File_" + std::string(name);
  if (name.size() < 2 || !dropPrefix(name, "I")) return std::string(name);
  return char(std::toupper(name[0])) + std::string(name.substr(1));
}

Signature parse(std::string_view parameters, bool isPersistent) {
  Signature signature;
  for (unsigned index = 0; !parameters.empty(); ++index) {
    std::string_view word = parameters.substr(0, parameters.find(' '));
    parameters.remove_prefix(std::min(word.size() + 1, parameters.size()));
    const auto fill = [&](std::optional<unsigned> Buffer::*field) {
      for (Buffer &buffer : signature.buffers)
        if (buffer.hasSize && !(buffer.*field)) buffer.*field = index;
    };
    const bool hasSize = !dropSuffix(word, "+");
    const bool isOptional = dropSuffix(word, "?") || isPersistent || !hasSize;
    if (word == "in" || word == "out")
      signature.buffers.push_back({index, word == "out", isOptional, hasSize});
    else if (word == "count")
      fill(&Buffer::count);
    else if (word == "type")
      fill(&Buffer::type);
    else if (word == "peer")
      fill(&Buffer::peer);
    else if (dropPrefix(word, "*"))
      signature.hostPointers.emplace_back(index, word);
  }
  return signature;
}

} // namespace

std::optional<Signature> signatureOf(std::string_view symbol) {
  dropPrefix(symbol, "P");
  if (!dropPrefix(symbol, "MPI_") && !dropPrefix(symbol, "MPIX_")) return std::nullopt;
  const bool isPersistent = dropSuffix(symbol, "_init");
  dropSuffix(symbol, "_begin");
  const Row *row = std::ranges::find(kRows, blockingForm(symbol), &Row::name);
  if (row == std::end(kRows)) return std::nullopt;
  return parse(row->parameters, isPersistent);
}

} // namespace cuweft::mpi
