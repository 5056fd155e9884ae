// Integer instructions that compilers seldom write, and what division gives where C leaves it open.
#include "../support.h"

#define WORD(text) PTX(unsigned, "r", text, "r"(a), "r"(b), "r"(c))
#define SHORT(text) PTX(short, "h", text, "h"(short(a)), "h"(short(b)))
#define LONG(text) PTX(u64, "l", text, "l"(a), "l"(b), "l"(c))

__global__ void words(Log log, const Triple<unsigned> *in) {
  const auto [a, b, c] = in[threadId()];
  PTX(unsigned, "r", "fns.b32 %0, %1, %2, %3", "r"(a), "r"(b % 32), "r"(int(c % 23) - 11));
  WORD("mad24.hi.sat.s32 %0, %1, %2, %3");
  WORD("mad24.lo.u32 %0, %1, %2, %3");
  WORD("bfe.s32 %0, %1, %2, %3");
  WORD("bfi.b32 %0, %1, 0x5a5a5a5a, %2, %3");
  WORD("bmsk.clamp.b32 %0, %1, %2");
  WORD("szext.wrap.s32 %0, %1, %2");
  WORD("max.relu.s16x2 %0, %1, %2");
  WORD(".reg .pred p; setp.lt.s32 p, %1, 0; lop3.and.b32 %0|p, %1, %2, %3, 0x80, p; @p not.b32 %0, %0");
  WORD("cvt.pack.sat.s4.s32.b32 %0, %1, %2, %3");
  WORD("cvt.pack.sat.u2.s32.b32 %0, %1, %2, %3");
  WORD("cvt.pack.sat.u16.s32 %0, %1, %2");
  WORD(".reg .pred p; .reg .b32 t; setp.lt.s32 p, %3, 0; add.cc.u32 t, %1, %2; @p sub.cc.u32 t, %1, %2; addc.u32 %0, t, t");
  WORD("cvt.rn.sat.f32.s32 %0, %1");
  WORD(".reg .pred p; testp.normal.f32 p, %1; selp.b32 %0, 1, 0, p");
  WORD("slct.ftz.b32.f32 %0, 1, 2, %1");
  WORD("div.u32 %0, %1, %2");
  WORD("rem.u32 %0, %1, %2");
  WORD("div.s32 %0, %1, %2");
  WORD("rem.s32 %0, %1, %2");
  SHORT("div.s16 %0, %1, %2");
  SHORT("rem.u16 %0, %1, %2");
}

__global__ void longs(Log log, const Triple<u64> *in) {
  const auto [a, b, c] = in[threadId()];
  LONG("div.u64 %0, %1, %2");
  LONG("rem.u64 %0, %1, %2");
  LONG("div.s64 %0, %1, %2");
  LONG("rem.s64 %0, %1, %2");
  LONG("brev.b64 %0, %1");
  LONG("mad.hi.cc.s64 %0, %1, %2, %3; addc.u64 %0, %0, 0");
  LONG(".reg .b128 w; .reg .b64 t; mov.b128 w, {%1, %2}; mov.b128 {t, %0}, w; sub.u64 %0, %0, t");
}

int main() {
  sweep(words, edgeWords());
  sweep(longs, edgeLongs());
}
