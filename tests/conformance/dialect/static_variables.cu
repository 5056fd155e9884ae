// Static device variables that a kernel uses before host code first does, in relocatable code.
// flags: -rdc=true
// expected: derived from the source
#include <cstdio>

static __constant__ int table[2];
static __device__ int counter = 5;
static __managed__ int shared = 100;
namespace {
__device__ int hidden = 1000;
}

extern "C" __global__ void add() { counter += table[1] + shared + hidden; }

int main() {
  const int values[] = {10, 20}, thousands = 2000;
  cudaMemcpyToSymbol(table, values, sizeof values);
  cudaMemcpyToSymbol(hidden, &thousands, sizeof thousands);
  shared = 300;
  add<<<1, 1>>>();
  int sum = 0;
  cudaMemcpyFromSymbol(&sum, counter, sizeof sum);
  printf("%d\n", sum);
}
