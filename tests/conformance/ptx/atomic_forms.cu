// Atomics on narrow floats, vectors and 128 bits. Each thread has a cell of its own.
#include "../support.h"

#define CELL(text) \
  do { \
    cells[threadId()] = make_uint4(a, b, c, a); \
    PTX(unsigned, "r", ".reg .b16 h<4>; .reg .b32 w; mov.b32 {h0, h1}, %2; " text, "l"(cells + threadId()), "r"(b), "r"(c) : "memory"); \
    const uint4 cell = cells[threadId()]; \
    log.put("  leaves", u64(cell.y ^ cell.z ^ cell.w) << 32 | cell.x); \
  } while (0)

__device__ uint4 cells[1600];

__global__ void forms(Log log, const Triple<unsigned> *in) {
  const auto [a, b, c] = in[threadId()];
  CELL("atom.add.noftz.f16 h2, [%1+2], h0; cvt.u32.u16 %0, h2");
  CELL("atom.add.noftz.bf16x2 %0, [%1], %2");
  CELL("atom.global.max.noftz.v2.f16 {h2, h3}, [%1], {h0, h1}; mov.b32 %0, {h2, h3}");
  CELL("atom.global.min.noftz.v2.bf16x2 {%0, w}, [%1], {%2, %3}");
  CELL("atom.cas.b16 h2, [%1], h0, h1; cvt.u32.u16 %0, h2");
  CELL("atom.acq_rel.cta.dec.u32 %0, [%1], %2");
  CELL(".reg .b64 d, e; .reg .b128 q; mov.b64 d, {%2, %3}; mov.b128 q, {d, d}; atom.exch.b128 q, [%1], q; mov.b128 {d, e}, q; cvt.u32.u64 %0, e");
  CELL(".reg .b64 d, e; .reg .b128 q; ld.acquire.gpu.b128 q, [%1]; mov.b128 {d, e}, q; mov.b128 q, {e, d}; st.b128 [%1], q; cvt.u32.u64 %0, e");
}

int main() { sweep(forms, edgeWords()); }
