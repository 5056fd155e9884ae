// The calls of MPI that take buffers, and what their parameters mean.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace cuweft::mpi {

// All of MPI's parameters are integers, handles or pointers, and each travels in one word.
inline constexpr size_t kMostParameters = 13;
using Arguments = std::array<uintptr_t, kMostParameters>;

struct Buffer {
  unsigned parameter;
  bool isWritten;
  // Whether the call itself may leave it alone, or some of its elements.
  bool isOptional;
  bool hasSize;
  // If it has, the parameters that give it, and the one that says which rank the buffer is for.
  std::optional<unsigned> count, type, peer;
};

struct Signature {
  std::vector<Buffer> buffers;
  std::vector<std::pair<unsigned, std::string_view>> hostPointers; // With their names.
};

// The most symbols for which there is one.
inline constexpr size_t kMostCalls = 512;

// Of MPI_Send, PMPI_Send or MPIX_Bcast_init, say. Empty for all that takes no buffer.
std::optional<Signature> signatureOf(std::string_view symbol);

} // namespace cuweft::mpi
