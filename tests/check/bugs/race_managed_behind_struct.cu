// The host reads a result too early, which the kernel reaches only through a pointer in a struct.
// kind: race
struct Vector {
  int length, *elements;
};

__global__ void fill(Vector *vector) {
  if (threadIdx.x < vector->length) vector->elements[threadIdx.x] = threadIdx.x;
}

int main() {
  Vector *vector;
  int *elements;
  cudaMallocManaged(&vector, sizeof(Vector));
  cudaMallocManaged(&elements, 32 * sizeof(int));
  *vector = {32, elements};
  fill<<<1, 32>>>(vector);
#ifdef FIXED
  cudaDeviceSynchronize();
#endif
  const volatile int last = elements[31]; // <- here
  return cudaFree(elements) || cudaFree(vector);
}
