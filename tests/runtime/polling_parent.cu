// A parent that waits for its child, which waits for a grandchild.
#include <cstdio>

__device__ volatile int reached;

__global__ void descend(int depth) {
  if (depth > 0) descend<<<1, 1>>>(depth - 1);
  while (reached < depth) {
  }
  reached = depth + 1;
  if (depth == 2) printf("reached %d\n", reached);
}

int main() {
  descend<<<1, 1>>>(2);
  return cudaDeviceSynchronize();
}
