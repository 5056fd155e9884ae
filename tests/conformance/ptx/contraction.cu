// Which pairs of mul and add become one fma. Each row reads its operands anew, so that no two share a product.
#include "../support.h"

#define FLOAT(text) PTX(float, "f", ".reg .f32 t, u; .reg .pred p; " text, "f"(x->a), "f"(x->b), "f"(x->c))

__global__ void pairs(Log log, const Triple<float> *in) {
  const volatile Triple<float> *x = in + threadId();
  FLOAT("mul.f32 t, %1, %2; add.f32 %0, t, %3");
  FLOAT("mul.f32 t, %1, %2; sub.f32 %0, %3, t");
  FLOAT("mul.f32 t, %1, %2; sub.f32 %0, t, %3");
  FLOAT("mul.rn.f32 t, %1, %2; add.f32 %0, t, %3");
  FLOAT("mul.f32 t, %1, %2; add.rn.f32 %0, t, %3");
  FLOAT("mul.ftz.f32 t, %1, %2; add.ftz.f32 %0, t, %3");
  FLOAT("mul.ftz.f32 t, %1, %2; add.f32 %0, t, %3");
  FLOAT("mul.f32 t, %1, %2; add.ftz.f32 %0, t, %3");
  FLOAT("mul.f32 t, %1, %2; add.sat.f32 %0, t, %3");
  FLOAT("mul.f32 t, %1, %2; neg.f32 t, t; add.f32 %0, t, %3");
  FLOAT("mul.f32 t, %1, %2; abs.f32 t, t; add.f32 %0, t, %3");
  FLOAT("mul.f32 t, %1, %2; mul.f32 u, %1, %3; add.f32 %0, t, u");
  FLOAT("mul.f32 u, %1, %3; mul.f32 t, %1, %2; add.f32 %0, t, u");
  FLOAT("mul.f32 t, %1, %2; mul.f32 u, %1, %3; sub.f32 %0, t, u");
  FLOAT("mul.f32 t, %1, %2; add.f32 u, t, %3; add.f32 t, t, %1; max.f32 %0, t, u");
  FLOAT("mul.f32 t, %1, %2; add.f32 u, t, %3; min.f32 %0, t, u");
  FLOAT("mul.f32 t, %1, %2; add.f32 u, t, %3; add.f32 %0, t, u");
  FLOAT("mul.f32 t, %1, %2; add.f32 %0, t, t");
  FLOAT("mul.f32 t, %1, 0f3DCCCCCD; add.f32 %0, t, 0f3E99999A");
  FLOAT("mov.f32 %0, 0f00000000; setp.gt.f32 p, %1, %2; mul.f32 t, %1, %2; @p add.f32 %0, t, %3");
  FLOAT("mul.f32 t, %1, %2; mov.f32 u, %1; again: add.rn.f32 u, u, %1; setp.lt.f32 p, u, 9.0; @p bra again; add.f32 %0, t, u");
  PTX(double, "d", ".reg .f64 t; mul.f64 t, %1, %2; add.f64 %0, t, %3", "d"(x->a / 3.0), "d"(x->b / 7.0), "d"(double(x->c)));
  PTX(short, "h", ".reg .b16 a, b, c; cvt.rn.f16.f32 a, %1; cvt.rn.f16.f32 b, %2; cvt.rn.f16.f32 c, %3; mul.f16 a, a, b; add.f16 %0, a, c",
      "f"(x->a), "f"(x->b), "f"(x->c));
  PTX(int, "r", ".reg .b32 a, b; cvt.rn.bf16x2.f32 a, %1, %2; cvt.rn.bf16x2.f32 b, %2, %3; mul.bf16x2 a, a, b; sub.bf16x2 %0, a, b",
      "f"(x->a), "f"(x->b), "f"(x->c));
}

int main() {
  const std::vector<unsigned> words = randomWords(3 * 256, 5);
  std::vector<Triple<float>> triples;
  for (size_t i = 0; i < words.size(); i += 3)
    triples.push_back({1 + (words[i] >> 9) * 0x1p-23f, 1 + (words[i + 1] >> 9) * 0x1p-23f, -1 - (words[i + 2] >> 9) * 0x1p-23f});
  runLogged(pairs, 1, 256, Buffer<Triple<float>>(triples));
}
