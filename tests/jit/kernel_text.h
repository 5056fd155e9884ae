#pragma once

#include <string>

namespace cuweft::jit {

// The body finds the parameters in `data` and `n`, and the thread's indexes in `x` and `y`.
inline std::string kernelWith(const std::string &body, const std::string &functions = "") {
  return ".version 8.7\n.target sm_90\n.address_size 64\n" + functions + R"(
    .visible .entry k(.param .u64 dataParameter, .param .u32 nParameter) {
      .reg .pred p; .reg .u32 n, x, y, i, a, b, c, d; .reg .u64 data, address;
      .shared .align 16 .u32 tile[1024];
      .local .align 4 .u32 array[16];
      ld.param.u64 data, [dataParameter]; ld.param.u32 n, [nParameter];
      mov.u32 x, %tid.x; mov.u32 y, %tid.y;)" +
         body + "\nret; }";
}

} // namespace cuweft::jit
