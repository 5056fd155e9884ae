// Arithmetic on void, chained comparisons, sizes from ceil, and rows of a variable length.
// expected: derived from the source for the first line, and from a build by nvcc 13.0 for the rest
#include <cmath>
#include <cstdio>

const float step = 0.5f;
const int columns = 2 / step, blocks = ceil(10 / 4.0), below = 10 + std::ceil(-2.5);
int table[blocks][below];

__global__ void read(const void *memory, int rows[][columns], int x) {
  __shared__ int own[blocks];
  const int second = *(const int *)(memory + 4), third = *(const int *)(memory + 8);
  memory += 16;
  printf("%d %d %d %d %d %d\n", second, third, *(const int *)(memory - 4), rows[1][1], int(sizeof own), 0 <= x < 2);
}

__attribute__((noinline)) void dirty() {
  volatile char bytes[4096];
  for (volatile char &byte : bytes) byte = 0x55;
}

__attribute__((noinline)) void arrays(int n) {
  int rows[n][n] = {{1, 2}, {3}}, corner[n][n] = {9}, cube[n][n][n] = {{{1}, {2, 3}}, {{4}}};
  float *pointers[n] = {NULL}, mixed[n] = {1, 2.5};
  cudaStream_t streams[n] = {0};
  dim3 sizes[n] = {dim3(2)};
  // GCC leaves the rest of a row that has braces of its own as it was.
  printf("%d %d %d %d %d\n", rows[0][1], rows[1][0], rows[n - 1][n - 1], corner[0][0], corner[1][0]);
  printf("%d %d\n", cube[0][1][1], cube[1][0][0]);
  printf("%d %g %g %d %u %u\n", !pointers[1], mixed[1], mixed[2], !streams[2], sizes[0].x, sizes[1].y);
}

int main(int argc, char **) {
  const int values[8] = {10, 11, 12, 13, 14, 15, 16, 17};
  void *memory;
  cudaMalloc(&memory, sizeof values);
  cudaMemcpy(memory, values, 16, cudaMemcpyHostToDevice);
  cudaMemcpy(memory + 16, values + 4, 16, cudaMemcpyHostToDevice);
  read<<<1, 1>>>(memory, (int (*)[columns])memory, 50);
  cudaDeviceSynchronize();
  printf("%d\n", int(sizeof table));
  dirty();
  arrays(argc + 3);
}
