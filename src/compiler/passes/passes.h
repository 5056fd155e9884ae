// What we do to Clang's code, as a plugin in both of its runs over a CUDA source.
#pragma once

#include <llvm/ADT/StringSet.h>

namespace llvm {
class DIScope;
class DominatorTree;
class Function;
class LoopInfo;
class Module;
class ScalarEvolution;
class User;
class Value;
} // namespace llvm

namespace cuweft::compiler {

// The section that the definition of __managed__ names. Unlike an annotation, it also shows on a
// declaration.
inline constexpr llvm::StringLiteral kManagedSection = "cuweft.managed";

// The sections by which the front end marks functions for dropHostCallers and makeStubsStatic.
inline constexpr llvm::StringLiteral kHostCallerSection = "cuweft.host_caller";
inline constexpr llvm::StringLiteral kStaticStubSection = "cuweft.static_stub";

// Whether it only serves a list such as llvm.used.
bool isBookkeeping(const llvm::User *user);

// Whether the pointer is into shared memory.
bool isShared(const llvm::Value &pointer);

// With a slash at its end.
const std::string &toolkitRoot();
// Of the source file that holds the scope.
std::string pathOf(const llvm::DIScope &scope);
// Whether that file is the toolkit's or the system's.
bool isInLibrary(const llvm::DIScope &scope);
// Whether it is defined, and compiled with -lineinfo but not -G.
bool hasOnlyLines(const llvm::Function &function);

// Both sides. Clang lists the kernels and variables of other files that host code uses, to tell a
// device linker. Ours needs no telling, and the list would declare a kernel as a function.
void dropListOfExternals(llvm::Module &module);

// Both sides. Spells in ASCII the device's names that hold other letters, as that of a type may.
void escapeDeviceNames(llvm::Module &module);

// Device code, before it is optimised.

// For libNVVM, Clang's module is empty, and the code comes from files of NVVM IR.
bool readsNvvm();
void readNvvm(llvm::Module &module);

// For LLVM's linker: keeps private what a library has added.
void internaliseAdded(llvm::Module &module, const llvm::StringSet<> &added);

// With -rdc=true, Clang renames a static variable once it has seen host code use it. This points
// the uses that came before, by the old name, to that variable.
void joinRenamedVariables(llvm::Module &module);

// Where the PTX is all the output, the program that loads it may read and write a static variable.
// This keeps such variables, under their names in the source, as nvcc does.
void exposeStaticVariables(llvm::Module &module);

// Carries __managed__, __cluster_dims__ and __maxnreg__ over to the back end.
void applyQualifiers(llvm::Module &module);

// Gives the limit to each kernel that has neither __launch_bounds__ nor __maxnreg__.
void limitRegisters(llvm::Module &module, unsigned most);

// Reads threadIdx and its like, which are declared as variables, from the special registers.
void lowerBuiltinVariables(llvm::Module &module);

// Gives __builtin_exp and its like, which <cmath> calls for long double, libdevice's definitions.
void linkMathBuiltins(llvm::Module &module, llvm::StringRef libdevice);

// Removes the constant references to shared variables that the dialect's remedy declares. Clang has
// replaced their uses, and PTX cannot express their values.
void dropSharedReferences(llvm::Module &module);

// Without -rdc=true, nothing outside the file can use a device function or a shared variable.
void internalise(llvm::Module &module);

// Removes the functions for both sides that need the host, and what uses them, up to the kernels.
void dropHostCallers(llvm::Module &module);

// Converts floats to integers as a GPU does, where LLVM takes a value out of range to be undefined.
// The result saturates at 32 or 64 bits, and a narrower type keeps the low bits of that.
void lowerFloatCasts(llvm::Module &module);

// Makes the address of a kernel a pointer to its name, by which the runtime launches it.
void nameLaunchedKernels(llvm::Module &module, bool isWholeProgram);

// Gives *(float4 *)&floats[i] the alignment of a float4, as nvcc does. Clang keeps the array's, and
// would split the access.
void trustCasts(llvm::Module &module);

// Aligns each local array as far as its size allows, as nvcc does. Programs read one as a float4.
void alignLocalArrays(llvm::Module &module);

// Makes a copy of a float4 or its like one access, as programs expect for speed and atomicity.
void widenAlignedCopies(llvm::Module &module);

// Under -G, describes what Clang would not: extern shared arrays, and structs passed by value.
void completeDebugInfo(llvm::Module &module);

// Where the source has only one thread read a variable, LLVM would have all of them read it ahead
// of the test, and the checker would see a race. It does not for a weak declaration, which may be
// null. So this makes such variables look like those, until restoreDefinitions.
void hideDefinitions(llvm::Module &module);

// The same for references and `this`, whose objects LLVM would take to be readable at any time.
void distrustReferences(llvm::Module &module);

// Under -lineinfo, marks the first value of each variable that has no initialiser, as in
// `float sum; sum += x;`. LLVM would fold the mistake away, where the checker could not find it.
void markUnsetVariables(llvm::Module &module);

// Device code, while it is optimised.

// Where the source has no pragma, overrules LLVM's choice for two kinds of loop. One that waits for
// another thread stays rolled, since a GPU lets the other lanes of a warp run only where it
// recognises such a loop. One over a small local array is unrolled, so the array becomes registers.
// It also keeps a long loop around a barrier rolled.
void planUnrolling(llvm::LoopInfo &loops, llvm::ScalarEvolution &evolution);

// Takes that mark off the variables that have not become registers. To store it would take time,
// and count as a write. Returns whether there were any.
bool unmarkVariablesInMemory(llvm::Function &function);

// Device code, after it is optimised.

void restoreDefinitions(llvm::Module &module);

// Under -lineinfo, gives code from the toolkit's headers the line that calls it, and a line to each
// load that has lost its own.
void preferUsersLines(llvm::Function &function);

// Warns of an atomic on what is plainly a local variable, and puts a trap there, as nvcc does.
void trapLocalAtomics(llvm::Function &function);

// The back end misses that a comparison takes the address of a kernel's parameter, and crashes.
void compareParametersAsIntegers(llvm::Function &function);

// Tells the runtime which kernels may launch others. See abi/nested_launch.h.
void markUsersOfLaunchQueue(llvm::Module &module, bool isWholeProgram);

// Ends loops with "repeat if unequal", not "leave if equal": a GPU's driver unrolls only the first.
void repeatOnTrue(const llvm::LoopInfo &loops);

// Fills a long array 16 bytes at a time, where the back end would store each byte. Returns whether
// there was any.
bool widenLongFills(llvm::Function &function);

// With LLVM's splitting of constant offsets between them, the next two make a[i - 1], a[i] and
// a[i + 1] one address, even if each is under a test of its own.

// LLVM zero-extends an index that it knows is not negative, and then cannot split a signed sum.
void signExtendIndexes(llvm::Function &function);

// Computes an address that several branches need once, before them.
void shareAddresses(llvm::Function &function, const llvm::DominatorTree &dominators,
                    const llvm::LoopInfo &loops);

// Host code, before it is optimised.

// Registers relocatable device code as any other, and all of it before static constructors run.
void prepareRegistration(llvm::Module &module);

// Gives each file its own stub of a kernel template.
void makeStubsStatic(llvm::Module &module);

// Reaches each __managed__ variable through a pointer that the runtime fills at its first use.
void redirectManagedVariables(llvm::Module &module);

// Host code, after it is optimised.

// Puts in the image of the device code. What follows the image is assembly text, and goes in as it
// is.
void embedImage(llvm::Module &module, llvm::StringRef image);

} // namespace cuweft::compiler
