// Passes that turn the scalar IR into simpler scalar IR. pipeline.cpp gives their order.
#pragma once

#include "jit/options.h"

#include <optional>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace cuweft::jit {

// --- call_cycles.cpp

// Removes the recursion that calls through pointers seem to make.
void mergeIndirectCallCycles(llvm::Function &kernel, const Options &options);

// --- calls.cpp

// Why the kernel cannot become one function, if it cannot.
std::optional<std::string> obstacleToInlining(llvm::Function &kernel);

void inlineEverything(llvm::Function &kernel);

// --- specialise.cpp

// Puts what the variant knows in place of primitives, and derives thread indexes from the rank.
void specialise(llvm::Function &function, const Options &options);

// --- simplify.cpp

// Optimises without copying code across a join or moving it over a branch, which would change
// where lanes reconverge.
void simplify(llvm::Function &kernel, const Options &options);

// Leaves only two-way branches, and natural loops with one way in and one way round.
void structureLoops(llvm::Function &kernel);

// Puts the loops in closed form, drops the flags that could make poison of an idle lane, and has
// each rendezvous begin a block.
void canonicalise(llvm::Function &kernel);

// --- addresses.cpp

// Makes the pointer of each access an inttoptr instruction of its own.
void exposeAddresses(llvm::Function &function);

// Requires each access to be aligned.
void checkAlignment(llvm::Function &function);

// For the variant in which pointers outside the arena are the host's.
void reachHostMemory(llvm::Function &function);

// --- local_memory.cpp

// Gives each local variable a fixed address, which needs a kernel that does not recurse. Returns
// the bytes that a thread needs.
uint32_t placeLocalVariables(llvm::Module &module);

// Turns local addresses into offsets from the start of the block's local memory. Where no generic
// pointer can tell, the lanes' words are interleaved, so that one index is one vector.
// Without `threadBytes`, local memory is the thread's stack.
void layOutLocalMemory(llvm::Function &function, std::optional<uint32_t> threadBytes,
                       const Options &options);

// --- polling.cpp

// Makes each loop that may wait for another thread pause now and then, and nothing else pause.
void pauseInPollingLoops(llvm::Function &kernel);

} // namespace cuweft::jit
