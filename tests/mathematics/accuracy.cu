// Measures each mathematical function's worst error against MPFR, on whichever device runs it.
//
//     accuracy [SAMPLES [FUNCTION...]]
//
// It prints a Markdown table, and fails if a result is outside the bound that CUDA documents.
#include "functions.h"
#include "operands.h"
#include "reference.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>

namespace accuracy {

template <class T> using Kernel = void (*)(const Operands *, T *, unsigned);

#define CUWEFT_KERNEL(name, arguments, ...)                                                        \
  template <class T> __global__ void name##Kernel(const Operands *in, T *out, unsigned count) {    \
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;                                      \
    if (i >= count) return;                                                                        \
    [[maybe_unused]] const T x = in[i].x, y = in[i].y, z = in[i].z, w = in[i].w;                   \
    [[maybe_unused]] const int order = in[i].order;                                                \
    if constexpr (sizeof(T) == 4)                                                                  \
      out[i] = name##f arguments;                                                                  \
    else                                                                                           \
      out[i] = name arguments;                                                                     \
  }
CUWEFT_MEASURED_FUNCTIONS(CUWEFT_KERNEL)

template <class T> struct Variant {
  Kernel<T> kernel;
  int bound;
};

struct Function {
  std::string name;
  Variant<float> single;
  Variant<double> twice;
  Domain domain;
  Reference reference;
};

#define CUWEFT_ROW(name, arguments, floatBound, doubleBound, domain, reference)                    \
  {#name, {name##Kernel, floatBound}, {name##Kernel, doubleBound}, domain, evaluate<reference>},
const Function kFunctions[] = {CUWEFT_MEASURED_FUNCTIONS(CUWEFT_ROW)};

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "accuracy: %s\n", cudaGetErrorString(status));
  exit(2);
}

template <class T> std::vector<T> runOnDevice(Kernel<T> kernel, const std::vector<Operands> &in) {
  std::vector<T> out(in.size());
  Operands *deviceIn = nullptr;
  T *deviceOut = nullptr;
  check(cudaMalloc(&deviceIn, in.size() * sizeof(Operands)));
  check(cudaMalloc(&deviceOut, out.size() * sizeof(T)));
  check(cudaMemcpy(deviceIn, in.data(), in.size() * sizeof(Operands), cudaMemcpyHostToDevice));
  kernel<<<(in.size() + 127) / 128, 128>>>(deviceIn, deviceOut, in.size());
  check(cudaGetLastError());
  check(cudaMemcpy(out.data(), deviceOut, out.size() * sizeof(T), cudaMemcpyDeviceToHost));
  check(cudaFree(deviceIn));
  check(cudaFree(deviceOut));
  return out;
}

// Among the zeros of a Bessel function, CUDA bounds only the absolute error. There an ulp is
// at least that of 1, which is stricter than CUDA.
bool isBoundedAbsolutely(Domain domain, const Operands &in) {
  return domain == kOrders || (domain == kBessel && std::fabs(in.x) >= 8);
}

// The distance from the exact result, in ulps. A NaN, an infinity or a zero must be met exactly.
template <class T> double errorOf(T got, Exact &exact, bool absolutely) {
  using Limits = std::numeric_limits<T>;
  if (mpfr_nan_p(exact) || std::isnan(got))
    return mpfr_nan_p(exact) && std::isnan(got) ? 0 : INFINITY;
  const T nearest = sizeof(T) == 4 ? mpfr_get_flt(exact, kNearest) : mpfr_get_d(exact, kNearest);
  if (!mpfr_regular_p(exact) || (std::isinf(nearest) && got == nearest))
    return got == nearest && (absolutely || std::signbit(got) == std::signbit(nearest)) ? 0
                                                                                        : INFINITY;
  Exact error(got);
  if (std::isinf(got)) mpfr_set_si_2exp(error, got > 0 ? 1 : -1, Limits::max_exponent, kNearest);
  const long exponent = std::max<long>(mpfr_get_exp(exact), absolutely ? 1 : Limits::min_exponent);
  mpfr_sub(error, error, exact, kNearest);
  mpfr_mul_2si(error, error, Limits::digits - exponent, kNearest);
  return std::fabs(mpfr_get_d(error, kNearest));
}

template <class Work> void forEachIndex(size_t count, Work work) {
  std::atomic<size_t> next{0};
  std::vector<std::thread> threads(std::max(1U, std::thread::hardware_concurrency()));
  for (std::thread &thread : threads)
    thread = std::thread([&] {
      for (size_t i; (i = next++) < count;) work(i);
      mpfr_free_cache();
    });
  for (std::thread &thread : threads) thread.join();
}

// Prints the function's two cells, and returns whether it kept its bound.
template <class T> bool measure(const Function &function, Variant<T> variant, size_t samples) {
  // MPFR takes up to a millisecond for a Bessel function.
  samples /= function.domain == kOrders ? 32 : function.domain == kBessel ? 4 : 1;
  const std::vector<Operands> in = OperandSource<T>(function.domain).draw(samples);
  const std::vector<T> out = runOnDevice(variant.kernel, in);
  std::vector<double> errors(in.size());
  forEachIndex(in.size(), [&](size_t i) {
    Exact exact;
    function.reference(exact, in[i]);
    errors[i] = errorOf(out[i], exact, isBoundedAbsolutely(function.domain, in[i]));
  });
  const size_t worst = std::max_element(errors.begin(), errors.end()) - errors.begin();
  printf(" %d | %.2f |", variant.bound, errors[worst]);
  // The bound counts from the rounded result, which is up to half an ulp from the exact one.
  if (errors[worst] <= variant.bound + 0.5) return true;
  fprintf(stderr, "%s%s gives %a, %g ulps off, for x=%a y=%a z=%a w=%a order=%d\n",
          function.name.c_str(), sizeof(T) == 4 ? "f" : "", out[worst], errors[worst], in[worst].x,
          in[worst].y, in[worst].z, in[worst].w, in[worst].order);
  return false;
}

} // namespace accuracy

int main(int argc, char **argv) {
  using namespace accuracy;
  const long samples = argc > 1 ? atol(argv[1]) : 100000;
  const std::vector<std::string> names(argv + std::min(argc, 2), argv + argc);
  if (samples <= 0) return fprintf(stderr, "usage: accuracy [SAMPLES [FUNCTION...]]\n"), 2;
  for (const std::string &name : names)
    if (std::none_of(std::begin(kFunctions), std::end(kFunctions),
                     [&](const Function &function) { return function.name == name; }))
      return fprintf(stderr, "accuracy: no function is called %s\n", name.c_str()), 2;

  printf("| function | float bound | float error | double bound | double error |\n"
         "| --- | --- | --- | --- | --- |\n");
  bool kept = true;
  for (const Function &function : kFunctions) {
    if (!names.empty() && !std::count(names.begin(), names.end(), function.name)) continue;
    printf("| `%s` |", function.name.c_str());
    kept &= measure(function, function.single, samples);
    kept &= measure(function, function.twice, samples);
    printf("\n");
    fflush(stdout);
  }
  return kept ? 0 : 1;
}
