// What a kernel tells a tool when it is compiled to be observed.
#pragma once

#include <cstdint>

namespace cuweft::abi {

// An event comes just before what it announces, unless its entry says otherwise. Each lane gives
// the words in brackets.
enum class EventKind : uint32_t {
  Load,   // (address). A vector is one access. Parameters are not observed.
  Store,  // (address, the value in pieces of 64 bits...)
  Atomic, // (address)
  Fence,
  Barrier, // (id, threads or 0 for all). Also where the lanes only arrive.
  ClusterWait,
  WarpArrival,   // (members, the lane to read or the lane's own)
  WarpDeparture, // (members), after the warp operation
  Malloc,        // (address, bytes), after the call
  Free,          // (address)
  LocalVariable, // (address), as its function begins
  Reached,       // The first instruction of a basic block.
  Guard,         // An instruction with a predicate, for the lanes in which that holds.
};

using EventSet = uint32_t;
constexpr EventSet setOf(auto... kinds) { return ((EventSet{1} << unsigned(kinds)) | ...); }

enum class MemorySpace : uint32_t { Generic, Global, Constant, Shared, Local, Parameter };

enum class Order : uint32_t {
  Weak,
  Volatile,
  Relaxed,
  Acquire,
  Release,
  AcquireRelease,
  Sequential
};

// A place in the code that gives events. One instruction may have several.
struct Site {
  EventKind kind;
  MemorySpace space = MemorySpace::Generic;
  Order order = Order::Weak;
  uint32_t bytes = 0;    // Of an access or a local variable.
  uint32_t variable = 0; // A local variable's index in ptx::Module::variables, or ~0 for alloca's.
  // It belongs to ptx::Module::functions[function].body[instruction].
  uint32_t function = 0, instruction = 0;
};

// An observed kernel's object exports a count under the first name, and that many sites under the
// second.
inline constexpr char kSiteCountSymbol[] = "weft_site_count", kSitesSymbol[] = "weft_sites";

// An event is a call of the service whose number is this plus the index of its site.
inline constexpr uint32_t kFirstSiteService = 1024;

} // namespace cuweft::abi
