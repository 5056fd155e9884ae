// Which bytes of a tensor a copy moves, and where they lie in shared memory.
#pragma once

#include "abi/async.h"
#include "abi/device.h"

#include <cstddef>
#include <vector>

namespace cuweft::cpu {

// Consecutive bytes that a copy moves.
struct Piece {
  static constexpr uint64_t kOutside = ~uint64_t{0};

  uint64_t to, from;
  uint32_t bytes;

  bool isFill() const { return from == kOutside; }
};

// Ends the kernel, with a hint that gives the cause: a GPU tells only the error.
[[noreturn]] void refuseCopy(abi::Fault fault, const char *cause);

// Ends the kernel unless the bytes are a valid map.
abi::TensorMap readTensorMap(const std::byte *bytes);

// `tile` is a shared address. `position` has the coordinates and offsets, as abi::BulkWord lists.
void listPieces(const abi::TensorMap &map, abi::BulkCopy copy, uint32_t tile,
                const uint64_t *position, std::vector<Piece> &pieces);

} // namespace cuweft::cpu
