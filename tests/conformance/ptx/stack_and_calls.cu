// alloca, parameters of odd sizes and with their address taken, and exit from a called function.
#include "../support.h"

struct Odd { unsigned char bytes[7]; };
struct Mixed { double real; short part; const unsigned *pointer; };

__device__ __noinline__ Odd rotate(Odd odd, unsigned by) {
  Odd result;
  for (unsigned i = 0; i < 7; ++i) result.bytes[i] = odd.bytes[(i + by) % 7];
  return result;
}

__device__ __noinline__ Mixed advance(Mixed mixed, signed char step) {
  return {mixed.real * step, short(mixed.part + step), mixed.pointer + 1};
}

__device__ __noinline__ void leaveIf(bool leaves) {
  if (leaves) asm volatile("exit;");
}

__global__ void calls(Log log, const unsigned *in) {
  const unsigned t = threadIdx.x;
  Odd odd;
  memcpy(&odd, in + t, sizeof odd);
  RECORD(rotate(odd, t).bytes[t % 5]);
  const Mixed mixed = advance({t * 0.5, short(t), in + t}, -3);
  RECORD(mixed.real + mixed.part + *mixed.pointer);
  PTX(unsigned, "r", ".reg .b64 s, a, b; stacksave.u64 s; alloca.u64 a, %2; alloca.u64 b, 16, 16; st.local.u32 [a], %1;"
      "st.local.v4.u32 [b], {1, 2, 3, 4}; ld.local.u32 %0, [a]; stackrestore.u64 s", "r"(in[t]), "l"(u64(4 + t)));
  leaveIf(t % 3 == 1);
  __syncthreads();
  log.put("threads that stayed", t + 1);
}

int main() { runLogged(calls, 1, 40, Buffer<unsigned>(randomWords(42, 3))); }
