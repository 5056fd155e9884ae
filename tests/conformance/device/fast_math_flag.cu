// Under --use_fast_math the common float functions are their intrinsics, and denormals are flushed.
// flags: --use_fast_math
#include "../support.h"

__global__ void compare(Log log, const float *in) {
  const float x = in[threadId()], y = in[(threadId() + 7) % 40];
#define SAME(a, b) log.put(#a " is " #b, __float_as_int(a) == __float_as_int(b) || (a != a && b != b))
  SAME(sinf(x), __sinf(x));
  SAME(std::cos(x), __cosf(x));
  SAME(tanf(x), __tanf(x));
  SAME(exp(x), __expf(x));
  SAME(exp10f(x), __exp10f(x));
  SAME(logf(x), __logf(x));
  SAME(log2f(x), __log2f(x));
  SAME(powf(x, y), __powf(x, y));
  SAME(x / y, __fdividef(x, y));
  RECORD(x * 2 == 0);
  RECORD(fmodf(x, 3) == 0);
}

int main() { runLogged(compare, 1, 40, Buffer<float>(edgeFloats())); }
