// The low 24 bits of a generic pointer to shared memory are its shared address. Programs align such
// pointers, and make wgmma's descriptors of them.
// expected: derived from ThunderKittens, which relies on it
#include <cstdint>
#include <cstdio>

__device__ __noinline__ uintptr_t opaque(const void *pointer) { return reinterpret_cast<uintptr_t>(pointer); }

__global__ void show(int bytes) {
  __shared__ int fixed[3];
  extern __shared__ char dynamic[];
  dynamic[bytes - 1] = 1;
  const auto agrees = [](const void *p) { return (opaque(p) & 0xffffff) == (__cvta_generic_to_shared(p) & 0xffffff); };
  printf("%d bytes: %d %d\n", bytes, agrees(fixed + 1), agrees(dynamic + bytes - 1));
}

__global__ void overrun(int index, int *out) {
  extern __shared__ int words[];
  *out = *reinterpret_cast<volatile int *>(opaque(words + index));
}

int main() {
  for (const int bytes : {100, 40000, 5000}) show<<<1, 1, bytes>>>(bytes);
  int *out;
  cudaMalloc(&out, sizeof *out);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  overrun<<<1, 1, 100>>>(9000, out);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
