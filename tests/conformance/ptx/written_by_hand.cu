// A module in the ways that people write PTX and compilers do not.
// flags: -lcuda
// expected: derived from the PTX manual
#include <cuda.h>
#include "../support.h"

const char kModule[] = R"(
.version 6.3
.target sm_60
.address_size 64

.const .u32 table[] = {10, 20, 30 + 3};
.global .s32 grid[2][3] = {{1, 2}, {-4, 5, 6}};
.global .u64 pointers[] = {generic(grid) + 16};

.func (.reg .u32 result) factorial(.reg .u32 n) {
  .reg .pred last;
  .reg .u32 less;
  setp.le.u32 last, n, 1;
  mov.u32 result, 1;
  @last ret;
  sub.u32 less, n, 1;
  call (result), factorial, (less);
  mul.lo.u32 result, result, n;
  ret;
}
.func (.reg .u32 result) product(.reg .u32 n);
.alias product, factorial;

.func (.param .u32 result) pick(.param .align 4 .b8 words[12], .reg .u64 offset) {
  .reg .u64 address;
  .reg .u32 word;
  mov.u64 address, words;
  add.u64 address, address, offset;
  ld.local.u32 word, [address];
  st.param.u32 [result], word;
  ret;
}

.visible .entry run(.param .u64 out) {
  .reg .u64 to, wide;
  .reg .u32 r<8>;
  .reg .v4 .u32 v;
  .reg .pred p;
  mov.u32 r0, table;
  ld.const.u32 r0, [r0 + 8];
  ld.global.u32 r1, grid[3];
  ld.global.u64 wide, [pointers];
  ld.u32 r2, [wide];
  call (r3), product, (5);
  {
    .param .align 4 .b8 words[12];
    .param .u32 result;
    st.param.u32 [words + 4], 44;
    mov.u64 wide, 4;
    call (result), pick, (words, wide);
    ld.param.u32 r4, [result];
  }
  mov.v4.u32 v, %tid;
  shfl.idx.b32 r5, v.x, 0, 31;
  setp.eq.u32 p, v.x, 0;
  vote.ballot.b32 r6, p;
  mov.u32 r7, (1 << 4) | 0b11;
  ld.param.u64 to, [out];
  st.v4.u32 [to], {r0, r1, r2, r3};
  st.v4.u32 [to + 16], {r4, r5, r6, r7};
  exit;
})";

int main() {
  Buffer<unsigned> out(8);
  CUmodule module;
  CUfunction function;
  CHECK(cuModuleLoadData(&module, kModule));
  CHECK(cuModuleGetFunction(&function, module, "run"));
  void *arguments[] = {&out.data};
  CHECK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  for (const unsigned word : out.read()) printf("%d\n", word);
}
