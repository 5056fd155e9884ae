// The scalar IR: what one thread does. Translation writes it, and both executors read it.
//
// It is ordinary LLVM IR on scalar integers and floats (half, float, double), under these rules.
//  - Addresses are integers. A pointer is an `inttoptr` into one of the spaces below, made for one
//    load, store or atomic. Its `align` is what the GPU demands; less is a misaligned address.
//    A vector access is one access an element, in order, the first with the whole alignment.
//  - An `alloca` that stands for local memory is only ever given to LocalAddress. All others must
//    be promotable to registers.
//  - Nothing has `nsw`, `nuw`, `inbounds`, `noalias` or fast-math flags, yields poison, or traps.
//  - Calls are direct. What LLVM cannot say is a call of one of the primitives below.
#pragma once

#include "abi/kernel.h"
#include "abi/services.h"

#include <llvm/ADT/ArrayRef.h>

#include <optional>

namespace llvm {
class CallInst;
class IRBuilderBase;
class Type;
class Value;
} // namespace llvm

namespace cuweft::jit {

// LLVM address spaces. Shared and local addresses have 32 bits, the others 64.
enum AddressSpace : unsigned {
  kGeneric = 0,
  kGlobal = 1,
  kShared = 3,
  kConstant = 4, // Addressed as global memory is, but unchanging during a launch.
  kLocal = 5,
  kParameter = 101, // An offset into the kernel's parameters.
};
inline constexpr char kScalarDataLayout[] = "e-p3:32:32-p5:32:32-i64:64-i128:128-n8:16:32:64-S128";

// Marks the functions in which lanes may park or exit, so that a call may come back with fewer.
inline constexpr char kWaitsAttribute[] = "weft-waits";

using abi::BlockValue;
using abi::WarpReduction;

// Arguments in capitals are constants. `members` is a lane mask, and may differ between lanes; an
// operation that has one waits until all of them have reached such an operation or have exited.
enum class Primitive : unsigned {
  ThreadRank,    // () -> i32: the thread's linear index in its block
  ThreadIndex,   // (i32 AXIS) -> i32
  BlockValue,    // (i32 BLOCK_VALUE) -> i64
  SymbolAddress, // (i32 INDEX) -> i64: of the module's global or constant variable with that index
  LocalAddress,  // (ptr alloca) -> i32
  LocalWindow,   // () -> i64: the generic address of this thread's local address 0

  Barrier,       // (i32 id, i32 threads or 0 for all, i1 vote) -> i32: how many voted true
  BarrierArrive, // (i32 id, i32 threads)
  ClusterArrive, // ()
  ClusterWait,   // ()

  WarpRead,     // (i32 members, i32 value, i32 lane below 32) -> i32: that lane's value
  WarpBallot,   // (i32 members, i1 vote) -> i32: the members that voted true; also bar.warp.sync
  WarpMatch,    // (i32 members, i32 value) -> i32: the members that hold the same value
  WarpReduce,   // (i32 members, i32 value, i32 WARP_REDUCTION) -> i32
  LockstepRead, // (i32 value, i32 lane) -> i32: for `.aligned` code, after a ballot of all lanes
  WarpService,  // (i32 SERVICE, i32 DETAIL, i32 words...): likewise; one call for the whole warp
  WarpServiceResult, // (i32 INDEX) -> i32: this lane's word after the warp service just called
  ActiveMask,        // () -> i32

  // The warp executor's calls pass values through these, and so need no aggregates.
  Parameter, // (i32 INDEX) -> any integer: at the start of a function
  Return,    // (integers...): before the one `ret` by which a function goes back to its caller
  Result,    // (ptr FUNCTION, i32 INDEX) -> any integer: of the call just made

  Exit,          // (): ends the thread, from any function; `unreachable` follows
  Pause,         // (): the thread is waiting for something, as in nanosleep
  Require,       // (i1 condition, i32 FAULT): ends the kernel unless the condition holds
  Service,       // (i32 SERVICE, integers...) -> i64: the first result
  ServiceResult, // (i32 INDEX) -> i64: a further result of the service just called
};

// The type is for the primitives that can give any.
llvm::CallInst *callPrimitive(llvm::IRBuilderBase &builder, Primitive primitive,
                              llvm::ArrayRef<llvm::Value *> arguments = {},
                              llvm::Type *type = nullptr);

// Whether that argument is one of those in capitals.
bool takesConstant(Primitive primitive, unsigned argument);

// The primitive that this value is a call of.
std::optional<Primitive> primitiveOf(const llvm::Value *value);

llvm::Value *readBlockValue(llvm::IRBuilderBase &builder, BlockValue which, unsigned axis = 0);

void require(llvm::IRBuilderBase &builder, llvm::Value *condition, abi::Fault otherwise);

// The arguments are integers, and are zero-extended.
llvm::Value *callService(llvm::IRBuilderBase &builder, abi::Service service,
                         llvm::ArrayRef<llvm::Value *> arguments = {});

} // namespace cuweft::jit
