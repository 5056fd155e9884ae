// Passes that turn the scalar IR into simpler scalar IR. pipeline.cpp gives their order.
#pragma once

#include "jit/ir/options.h"

#include <optional>
#include <span>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace cuweft::jit {

// --- inlining.cpp

// Marks them `alwaysinline`. All other functions are widened once, and really called.
void chooseInlinedFunctions(llvm::Function &kernel, const Options &options);

// Also makes a `ret` of each exit. In a callee the Exit primitive stays before it.
void inlineChosenFunctions(llvm::Function &kernel);

// --- calls.cpp

// Has the functions that are not to be inlined use the primitives Parameter, Return and Result.
// One that recurses gains a last parameter, for the address of its frame in local memory.
void passValuesByPrimitives(llvm::Function &kernel);

// Gives kWaitsAttribute to the functions that need it, once no pass will add a place to park.
void markWaitingFunctions(llvm::Module &module);

// --- specialise.cpp

// Puts what the variant knows in place of primitives, and derives thread indexes from the rank.
void specialise(llvm::Function &function, const Options &options);

// Has SymbolAddress take a variable's place in this list of module indexes, so that the code does
// not depend on the variables of other kernels.
void renumberSymbols(llvm::Module &module, std::span<const uint32_t> variables);

// --- simplify.cpp

// Optimises without copying code across a join or moving it over a branch, which would change
// where lanes reconverge.
void simplify(llvm::Module &module, const Options &options);

// Leaves only two-way branches, and natural loops with one way in and one way round.
void structureLoops(llvm::Module &module);

// Puts the loops in closed form, drops the flags that could make poison of an idle lane, and has
// each rendezvous begin a block.
void canonicalise(llvm::Module &module);

// --- addresses.cpp

// Makes the pointer of each access an inttoptr instruction of its own.
void exposeAddresses(llvm::Function &function);

// Requires each access to be aligned.
void checkAlignment(llvm::Function &function);

// For the variant that runs while some of the host's memory is registered.
void reachHostMemory(llvm::Function &function);

// --- local_memory.cpp

// Gives each local variable an address: a fixed one, or under recursion one in a frame on a stack,
// whose overflow is a fault. Returns the bytes that a thread needs.
uint32_t placeLocalVariables(llvm::Function &kernel, const Options &options);

// How deep the calls among functions that recurse can go before their stack overflows.
uint32_t recursionLimit(const Options &options);

// Turns local addresses into offsets from the start of the block's local memory. Where no generic
// pointer can tell, the lanes' words are interleaved, so that one index is one vector.
// Without `threadBytes`, local memory is the thread's stack.
void layOutLocalMemory(llvm::Module &module, std::optional<uint32_t> threadBytes,
                       const Options &options);

// --- local_pointers.cpp

// Gives local variables the same generic addresses in all threads, if the kernel could tell.
void shareLocalWindow(llvm::Module &module);

// --- polling.cpp

// Makes each loop that may wait for another thread pause now and then, and nothing else pause.
void pauseInPollingLoops(llvm::Module &module);

} // namespace cuweft::jit
