// The approximate instructions stay within the errors that the PTX manual allows them.
// expected: derived from the manual's bounds
#include "../support.h"

constexpr int kCount = 1 << 16;

#define INSTRUCTION(name, text)                               \
  __global__ void name(const float *in, float *out) {         \
    asm(text " %0, %1;" : "=f"(out[threadId()]) : "f"(in[threadId()])); \
  }
INSTRUCTION(power, "ex2.approx.f32")
INSTRUCTION(flushedPower, "ex2.approx.ftz.f32")
INSTRUCTION(logarithm, "lg2.approx.f32")
INSTRUCTION(sine, "sin.approx.f32")
INSTRUCTION(cosine, "cos.approx.f32")
INSTRUCTION(hyperbolic, "tanh.approx.f32")
INSTRUCTION(reciprocal, "rcp.approx.f32")
INSTRUCTION(root, "sqrt.approx.f32")
INSTRUCTION(reciprocalRoot, "rsqrt.approx.f32")

enum Error { absolute, relative };

void check(const char *name, void (*kernel)(const float *, float *), double (*exact)(double), double low, double high,
           Error kind, double log2Bound) {
  std::vector<float> inputs;
  for (int i = 0; i < kCount; ++i) inputs.push_back(low + (high - low) * (i + 0.37) / kCount);
  Buffer<float> in(inputs), out(kCount);
  kernel<<<kCount / 256, 256>>>(in, out);
  const std::vector<float> results = out.read();
  int beyond = 0;
  for (int i = 0; i < kCount; ++i) {
    const double wanted = exact(inputs[i]);
    beyond += !(std::fabs(results[i] - wanted) <= std::exp2(log2Bound) * (kind == relative ? std::fabs(wanted) : 1));
  }
  printf("%s from %g to %g: %d beyond the bound\n", name, low, high, beyond);
}

int main() {
  check("ex2", power, [](double x) { return std::exp2(x); }, -126, 127, relative, -22);
  check("ex2", power, [](double x) { return std::exp2(x); }, -160, -127, absolute, -148);
  check("ex2.ftz", flushedPower, [](double x) { return std::exp2(x); }, -2, 2, relative, -22);
  check("lg2", logarithm, [](double x) { return std::log2(x); }, 0.5, 2, absolute, -22);
  check("lg2", logarithm, [](double x) { return std::log2(x); }, 2, 1e6, relative, -22);
  check("lg2", logarithm, [](double x) { return std::log2(x); }, 1e-43, 2e-38, relative, -22);
  check("sin", sine, [](double x) { return std::sin(x); }, -2 * M_PI, 2 * M_PI, absolute, -20.5);
  check("sin", sine, [](double x) { return std::sin(x); }, -100 * M_PI, 100 * M_PI, absolute, -14.7);
  check("cos", cosine, [](double x) { return std::cos(x); }, -2 * M_PI, 2 * M_PI, absolute, -20.5);
  check("tanh", hyperbolic, [](double x) { return std::tanh(x); }, -12, 12, relative, -11);
  check("rcp", reciprocal, [](double x) { return 1 / x; }, -50, 50, relative, -23);
  check("sqrt", root, [](double x) { return std::sqrt(x); }, 0, 50, relative, -23);
  check("rsqrt", reciprocalRoot, [](double x) { return 1 / std::sqrt(x); }, 0, 50, relative, -22.9);
}
