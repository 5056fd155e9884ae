// Where things are, relative to the root of a built or installed cuweft.
#pragma once

namespace cuweft::toolkit {

inline constexpr char kIncludeFolder[] = "include";
inline constexpr char kLibraryFolder[] = "lib64";
inline constexpr char kDriverFolder[] = "lib64/cuweft";
inline constexpr char kCpuDriver[] = "lib64/cuweft/libcuda.so.1";
inline constexpr char kJitProgram[] = "lib64/cuweft/cuweft-jit";
inline constexpr char kChecker[] = "lib64/cuweft/checker.so";
inline constexpr char kLibdevice[] = "lib64/cuweft/libdevice.bc";
inline constexpr char kNvvmLibdevice[] = "nvvm/libdevice/libdevice.10.bc";
inline constexpr char kCompilerPasses[] = "lib64/cuweft/passes.so";
inline constexpr char kProfiler[] = "lib64/cuweft/profiler.so";
inline constexpr char kProfilePage[] = "lib64/cuweft/profile.html";
inline constexpr char kCcclFolder[] = "include/cccl";
inline constexpr char kExamplesFolder[] = "examples";
inline constexpr char kLackingFolder[] = "lib64/cuweft/lacking";
inline constexpr char kLinkerFolder[] = "lib64/cuweft/linker";
inline constexpr char kSonamesFolder[] = "lib64/cuweft/sonames";
inline constexpr char kPythonFolder[] = "lib64/cuweft/python";

} // namespace cuweft::toolkit
