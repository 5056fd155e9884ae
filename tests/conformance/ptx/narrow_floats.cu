// Instructions on 16-bit and 8-bit floats, compared bit for bit, NaNs included.
#include "../support.h"

#define SHORT(text) PTX(unsigned short, "h", text, "h"(a), "h"(b), "h"(c))
#define WORD(text) PTX(unsigned, "r", ".reg .b32 x, y; .reg .pred p; mov.b32 x, {%1, %2}; mov.b32 y, {%2, %3}; " text, "h"(a), "h"(b), "h"(c))
#define BOTH(name, operands) SHORT(name ".f16 " operands); SHORT(name ".bf16 " operands)

__global__ void arithmetic(Log log, const Triple<unsigned short> *in) {
  const auto [a, b, c] = in[threadId()];
  BOTH("add.rn", "%0, %1, %2");
  BOTH("mul.rn", "%0, %1, %2");
  BOTH("fma.rn", "%0, %1, %2, %3");
  BOTH("fma.rn.relu", "%0, %1, %2, %3");
  BOTH("neg", "%0, %1");
  BOTH("abs", "%0, %1");
  BOTH("min", "%0, %1, %2");
  BOTH("max.NaN", "%0, %1, %2");
  BOTH("max.xorsign.abs", "%0, %1, %2");
  BOTH("set.gtu.u16", "%0, %1, %2");
  SHORT("sub.rn.ftz.sat.f16 %0, %1, %2");
  SHORT("fma.rn.ftz.f16 %0, %1, %2, %3");
  SHORT("min.ftz.f16 %0, %1, %2");
  SHORT("neg.ftz.f16 %0, %1");
  SHORT("set.eq.ftz.f16.f16 %0, %1, %2");
  WORD("set.lt.u32.f16x2 %0, x, y");
  WORD("set.neu.bf16x2.bf16x2 %0, x, y");
  WORD("setp.nan.f16 p, %1, %2; set.le.or.s32.bf16x2 %0, x, y, p");
}

__global__ void conversions(Log log, const Triple<unsigned short> *in) {
  const auto [a, b, c] = in[threadId()];
  SHORT("cvt.rni.f16.f16 %0, %1");
  SHORT("cvt.rmi.bf16.bf16 %0, %1");
  SHORT("cvt.rn.f16.bf16 %0, %1");
  SHORT("cvt.rz.bf16.f16 %0, %1");
  BOTH("cvt.rni.s16", "%0, %1");
  BOTH("cvt.rpi.u16", "%0, %1");
  SHORT("cvt.rn.f16.u16 %0, %1");
  SHORT("cvt.rm.bf16.s16 %0, %1");
  WORD("cvt.rzi.s32.f16 %0, %1");
  WORD("cvt.rzi.u32.bf16 %0, %1");
  PTX(i64, "l", "cvt.rzi.s64.f16 %0, %1", "h"(a));
  PTX(unsigned short, "h", "cvt.rn.bf16.s64 %0, %1", "l"(i64(short(a)) * b * c * 4099));
  WORD("cvt.rn.f16x2.e4m3x2 %0, %1");
  WORD("cvt.rn.relu.f16x2.e5m2x2 %0, %1");
  WORD("cvt.rn.relu.satfinite.bf16x2.f32 %0, x, y");
  WORD("cvt.rz.satfinite.f16x2.f32 %0, x, y");
  WORD("cvt.rna.satfinite.tf32.f32 %0, x; and.b32 %0, %0, 0xffffe000");
  WORD("cvt.rn.relu.tf32.f32 %0, x; and.b32 %0, %0, 0xffffe000");
  WORD(".reg .b16 t; cvt.rn.satfinite.relu.e4m3x2.f16x2 t, x; cvt.u32.u16 %0, t");
  WORD(".reg .b16 t; cvt.rn.satfinite.e5m2x2.f32 t, x, y; cvt.u32.u16 %0, t");
}

int main() {
  const std::vector<unsigned short> values = {
      0,      0x8000, 1,      0x8001, 0x7f,   0x80,   0x3ff,  0x400,  0x8401, 0x1800, 0x1a80, 0x3555, 0x3800, 0x3bff,
      0x3c00, 0xbc01, 0x3e00, 0x3f7f, 0x3f80, 0xbfc1, 0x4100, 0xc2f7, 0x477f, 0x5f40, 0x5bff, 0xdf01, 0x7bff, 0xfbff,
      0x7c00, 0xfc00, 0x7c01, 0xfe00, 0x7f7f, 0xff7f, 0x7f80, 0xff80, 0x7fc0, 0xffff, 0x1234, 0xcdef};
  sweep(arithmetic, values);
  sweep(conversions, values);
}
