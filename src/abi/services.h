// Work that generated code leaves to the CPU device's C++, one thread at a time.
#pragma once

#include <cstdint>

namespace cuweft::abi {

// Arguments and results are 64-bit words. Results overwrite the arguments.
inline constexpr unsigned kServiceWords = 16;

// A warp service works on 32-bit words of all lanes at once, in the same way.
inline constexpr unsigned kWarpServiceWords = 32;

enum class Service : uint32_t {
  Clock,  // () -> nanoseconds
  Printf, // (format, arguments) -> printf's result
  Assert, // (message, file, line, function)
  Malloc, // (bytes) -> address
  Free,   // (address)

  // abi/texture.h describes the arguments of these.
  Sample,          // (as SampleWord lists) -> four channels
  QueryTexture,    // (handle, TextureProperty, level) -> its value
  LocateInSurface, // (handle, SurfaceAccess, x, y, z or layer) -> an address, or 0 for none

  // Asynchronous operations. abi/async.h describes their arguments; `sites` is an AsyncSites.
  IssueCopy,         // (sites, shared address, global address, bytes to read, bytes to write)
  ArriveAfterCopies, // (sites, mbarrier)
  IssueBulkCopy,     // (as BulkWord lists)
  NameSums,          // (first, count): the next of the accumulators of the coming product
  IssueProduct,      // (as ProductWord lists)
  ReadSum,           // (accumulator) -> its value
  WriteSum,          // (accumulator, value)
  CommitGroup,       // (AsyncQueue)
  AwaitGroups,       // (AsyncQueue, how many may stay pending, whether only their sources matter)
  AwaitPhase,        // (mbarrier, parity), before each test of it
  LeaveKernel,       // (), as a thread ends
};

constexpr bool isAsync(Service service) { return service >= Service::IssueCopy; }

enum class WarpService : uint32_t {
  MultiplyMatrices, // The detail is a MatrixProduct.
  LoadMatrices,     // The detail is a MatrixLoad.
};

} // namespace cuweft::abi
