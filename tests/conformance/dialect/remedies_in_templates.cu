// What is loose in one instance of a template or macro keeps its meaning in the others.
#include <cstdio>

template <class T> __device__ int low(T value) { return (int)value + int(value); }

#define READ(into) asm("mov.u32 %0, %laneid;" : "=r"(into))

struct Counter {
  int value;
  __device__ Counter() : value(-1) {}
};

template <class T, int Count> __global__ void run(char *address) {
  __shared__ T one, several[2][2];
  __shared__ T others[2];
  int lane, again;
  READ(lane);
  READ(again);
  one.value = several[1][1].value = others[1].value = 4 + lane + again;
#pragma unroll Count
  for (int i = 0; i < 2; ++i) one.value += several[1][1].value;
  printf("%d %d %d %d %d\n", low(address), low(-2.5f), one.value, int(sizeof one), int(sizeof several));
}

struct Plain { int value; };

int main() {
  run<Counter, -1><<<1, 1>>>((char *)0x100000040);
  run<Plain, 2><<<1, 1>>>(nullptr);
  return cudaDeviceSynchronize();
}
