// The scalar and packed video instructions, with selectors, saturation, merging and second operations.
#include "../support.h"

#define WORD(text) PTX(unsigned, "r", text, "r"(a), "r"(b), "r"(c))

__global__ void scalar(Log log, const Triple<unsigned> *in) {
  const auto [a, b, c] = in[threadId()];
  WORD("vadd.s32.u32.s32.sat %0, %1, %2");
  WORD("vadd.u32.s32.s32 %0, %1.b1, %2.h1");
  WORD("vsub.u32.u32.u32.sat %0, %1.h0, %2.b3");
  WORD("vadd.u32.u32.u32.sat %0.h0, %1.h1, %2.h0, %3");
  WORD("vabsdiff.u32.s32.s32.add %0, %1, %2, %3");
  WORD("vabsdiff.s32.s32.u32.sat %0, %1, %2");
  WORD("vmin.s32.s32.s32.max %0, %1, %2, %3");
  WORD("vmax.u32.u32.u32.min %0, %1, %2.h1, %3");
  WORD("vshl.u32.u32.u32.clamp %0, %1, %2");
  WORD("vshl.u32.u32.u32.wrap.add %0, %1.b0, %2.b1, %3");
  WORD("vshr.s32.s32.u32.clamp %0, %1, %2");
  WORD("vshr.u32.s32.u32.sat.wrap %0, %1.h1, %2.b0");
  WORD("vset.s32.u32.lt %0, %1, %2");
  WORD("vset.u32.u32.ne.add %0, %1.b0, %2.b0, %3");
  WORD("vset.s32.s32.ge %0.b1, %1.h0, %2.h1, %3");
  WORD("vmad.u32.u32.u32 %0, %1.h0, %2.b1, %3");
  WORD("vmad.s32.s32.s32.sat %0, %1, %2, %3");
  WORD("vmad.u32.u32.u32.sat.shr15 %0, %1, %2, %3");
  WORD("vmad.s32.s32.u32.shr7 %0, -%1.h0, %2.h1, %3");
  WORD("vmad.s32.s32.s32.sat %0, %1.h0, %2.h0, -%3");
  WORD("vmad.u32.u32.u32.po %0, %1.b0, %2.b0, %3");
}

__global__ void packed(Log log, const Triple<unsigned> *in) {
  const auto [a, b, c] = in[threadId()];
  WORD("vadd2.s32.s32.s32.sat %0, %1, %2, %3");
  WORD("vsub2.u32.u32.s32.sat %0.h0, %1.h01, %2.h13, %3");
  WORD("vavrg2.s32.s32.s32 %0, %1, %2, %3");
  WORD("vabsdiff2.u32.s32.s32.add %0, %1, %2, %3");
  WORD("vmin2.s32.u32.s32.add %0.h1, %1, %2, %3");
  WORD("vset2.s32.s32.gt %0, %1, %2, %3");
  WORD("vadd4.u32.u32.u32.sat %0, %1, %2, %3");
  WORD("vsub4.s32.s32.s32.sat %0.b31, %1.b7012, %2.b4455, %3");
  WORD("vsub4.s32.s32.u32.add %0, %1, %2, %3");
  WORD("vavrg4.u32.u32.u32 %0, %1, %2, %3");
  WORD("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3");
  WORD("vmax4.s32.s32.s32 %0.b210, %1, %2, %3");
  WORD("vset4.u32.u32.le.add %0.b20, %1, %2, %3");
}

int main() {
  sweep(scalar, edgeWords());
  sweep(packed, edgeWords());
}
