// Where things are, relative to the root of a built or installed cuweft.
#pragma once

namespace cuweft::toolkit {

inline constexpr char kIncludeFolder[] = "include";
inline constexpr char kLibraryFolder[] = "lib64";
inline constexpr char kCpuDriver[] = "lib64/cuweft/libcuda.so.1";
inline constexpr char kJitProgram[] = "lib64/cuweft/cuweft-jit";
inline constexpr char kLibdevice[] = "lib64/cuweft/libdevice.bc";

} // namespace cuweft::toolkit
