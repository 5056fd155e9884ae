// What a kernel tells a tool when it is compiled to be observed.
#pragma once

#include "abi/device.h"

#include <cstddef>

namespace cuweft::abi {

// An event comes just before what it announces, unless its entry says otherwise. Each lane gives
// the words in brackets.
enum class EventKind : uint32_t {
  Load,   // (address). A vector is one access. Parameters are not observed.
  Store,  // (address, and with StoredValue the value in pieces of 64 bits...)
  Atomic, // (address)
  Fence,
  Barrier, // (id, threads or 0 for all), but no words for __syncthreads(). Also an arrival.
  ClusterArrival,
  ClusterWait,
  BarrierState,   // (the mbarrier's word), after a test of it
  PhaseEnd,       // (the shared address of an mbarrier), after the Atomic that has ended it
  DependencyWait, // griddepcontrol.wait
  Call,           // Of a function that the module defines.
  WarpArrival,    // (members, the lane to read or the lane's own)
  WarpDeparture,  // (members), after the warp operation
  Malloc,         // (address, bytes), after the call
  Free,           // (address)
  LocalVariable,  // (address), as its function begins
  UnsetValue,     // (its unsetWord). It is about to be stored, or to decide a branch or an address.
  Reached,        // The first instruction of a basic block.
  Guard,          // An instruction with a predicate, for the lanes in which that holds.
  StoredValue,    // No event of its own.
  Filtered,       // Nor this: it asks for the code that tests each site's Filter.

  // cp.async, bulk and tensor copies, their reductions and wgmma give these, in this order:
  //  1. AsyncIssue, with a number that no other operation of the running cluster has. A warp's
  //     cp.async or wgmma is one operation; so is one thread's bulk copy to one block.
  //  2. At once, all the accesses that it will make, as ordinary events whose sites say `isAsync`.
  //     A store's value is what its source holds now.
  //  3. Perhaps AsyncSourceRead: a wait with .read has let it read, but not yet write.
  //  4. AsyncCompletion, after it has taken effect. A cp.async may complete lane by lane.
  //  5. If it signals an mbarrier, an Atomic on that, and perhaps a PhaseEnd.
  // The last three have the block, warp, lanes and instruction of the first, whichever thread's
  // wait has caused them. That wait's own events follow. The mbarrier of cp.async.mbarrier.arrive
  // gets its Atomic in the same way, after the lanes' earlier copies have completed.
  AsyncIssue,      // (number, the shared address of its mbarrier or 0)
  AsyncSourceRead, // (number)
  AsyncCompletion, // (number, 1 if no thread waited: its block ended, or nothing else could go on)
  ProxyFence,      // fence.proxy.async. The site has its space, which is Generic for all.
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
  uint32_t words = 0;       // How many each lane gives.
  uint32_t isAsync = false; // An access that is announced at its issue, and made later.

  bool isAccess() const { return kind <= EventKind::Atomic; }
  // Whether other cores could tell if the tool heard of it late.
  bool isUrgent() const {
    if (isAccess()) return order != Order::Weak && space <= MemorySpace::Global;
    return kind == EventKind::Fence || kind == EventKind::Malloc || kind == EventKind::Free;
  }
};

// The tool need not hear of a load or an atomic if all of its lanes' addresses are aligned and
// among these. It may change that whenever it is called.
struct Filter {
  uint64_t first = 0, count = 0;
};

// What some lanes of one warp do together; under the thread executor, one lane. Events are written
// to a log, which a tool reads in batches. Each is followed by its bases and its further words.
struct Event {
  using Row = uint64_t[kWarpSize]; // Idle lanes hold anything.

  uint32_t site;
  LaneMask lanes;
  uint16_t bytes; // With all that follows it.
  uint8_t warp;   // In its block.
  // The first word is mostly a pattern known at compile time: the warp is cut into this many
  // groups, and a lane's word is the base of its group plus its offset.
  uint8_t groups;
  // Never Generic for an access: that gives an event for each space that it reaches, with addresses
  // in that space.
  MemorySpace space;
  const uint64_t *offsets; // Null if all are zero.

  static constexpr size_t bytesFor(unsigned groups, unsigned words) {
    return sizeof(Event) + (words ? groups * sizeof(uint64_t) + (words - 1) * sizeof(Row) : 0);
  }
  const uint64_t *bases() const { return reinterpret_cast<const uint64_t *>(this + 1); }
  uint64_t firstWord(unsigned lane) const {
    return bases()[lane * groups / kWarpSize] + (offsets ? offsets[lane] : 0);
  }
  const Row *furtherWords() const { return reinterpret_cast<const Row *>(bases() + groups); }
};

// An observed kernel's object exports a count under the first name, and that many sites under the
// second.
inline constexpr char kSiteCountSymbol[] = "weft_site_count", kSitesSymbol[] = "weft_sites";

// Code that does not write an event to the log itself calls the service whose number is this plus
// the index of the site.
inline constexpr uint32_t kFirstSiteService = 1024;

} // namespace cuweft::abi
