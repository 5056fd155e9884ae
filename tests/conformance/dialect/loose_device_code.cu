// What nvcc lets pass in device code and standard C++ does not, and a host generator that overflows.
// flags: -O2
// expected: derived for the line with a structure, and recorded for the rest
#include <cstdio>

const double kScale = 2.5;
const int kCells = kScale * 4;

struct Empty {
  int value;
  Empty() {}
};

struct Pair {
  int first, second;
};

template <int n> struct Size { static const int value = n; };

__device__ int declaredForDevice(int);
int declaredForDevice(int x) { return x + 1; }

__device__ int read(__shared__ int *near, __device__ int *far) {
  if (!near) return;
  return *near + *far;
}

__device__ int choose(int option) {
  switch (option) {
  case 0:
    int a = 3;
    int b = a + 1;
    return a * b;
  case 1: int c = option > 0 ? 7 : 8; return c;
  default: return -1;
  }
}

__device__ int stored = 20;

__global__ void kernel(int one, char *address) {
  __shared__ int cells[kCells][(int)kScale];
  __shared__ Empty empty[2];
  cells[9][one] = empty[one].value = 100;
  bool flag = false;
  flag++;
  printf("%d %d %d %d\n", int(sizeof cells), Size<kCells>::value, empty[1].value, flag);
  printf("%d %d\n", declaredForDevice(one), read(&cells[9][1], &stored));
  printf("%d %d %d\n", choose(one - 1), choose(one), choose(one + 1));
  printf("%d %d %d\n", (int)address, int(address + 1), reinterpret_cast<unsigned>(address + 2));
  printf("%d %g\n", one, 0.5f, Pair{5, 6});
}

long modulus = 2147483647;
int multiplier = 1103515245, increment = 12345;

__attribute__((noinline)) int next(int *seed) {
  const int number = multiplier * *seed + increment;
  return *seed = number % modulus;
}

int main() {
  kernel<<<1, 1>>>(1, (char *)0x100000040);
  cudaDeviceSynchronize();
  int seed = 12345, width = 2, flat[] = {1, 2, 3, 4};
  int (*rows)[width] = (int (*)[width])flat;
  printf("%d %d\n", next(&seed), rows[1][0]);
}
