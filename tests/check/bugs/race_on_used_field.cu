// Particles read each other's positions while each stores its density, but into the position.
// kind: race
// idiom: the compiler loads three fields as four, also at the end of an array
#include <cuda_runtime.h>

constexpr int kCount = 64;
alignas(16) __device__ float gravity[3] = {0, 0, 1};

__global__ void findDensities(float4 *particles, uchar4 *colours) {
  alignas(16) __shared__ float centre[3];
  if (threadIdx.x < 3) centre[threadIdx.x] = threadIdx.x;
  __syncthreads();
  const int self = blockIdx.x * blockDim.x + threadIdx.x;
  float density = centre[0] * gravity[0] + centre[1] * gravity[1] + centre[2] * gravity[2];
  for (int other = 0; other < kCount; ++other) {
    density += particles[other].x * particles[other].y + particles[other].z; // <- here
    density += colours[other].x * colours[other].y + colours[other].z;
  }
  colours[self].w = density;
#ifdef FIXED
  particles[self].w = density;
#else
  particles[self].z = density; // <- here
#endif
}

__global__ void sumPositions(const float4 *particles, float *sums) {
  const float4 &particle = particles[threadIdx.x];
  sums[threadIdx.x] = particle.x + particle.y + particle.z;
}

int main() {
  float4 *particles;
  uchar4 *colours;
  float *sums;
  cudaMalloc(&particles, kCount * sizeof *particles);
  cudaMalloc(&colours, kCount * sizeof *colours);
  cudaMalloc(&sums, kCount * sizeof *sums);
  cudaMemset(particles, 0, kCount * sizeof *particles);
  cudaMemset(colours, 0, kCount * sizeof *colours);
  cudaStream_t streams[2];
  for (cudaStream_t &stream : streams) cudaStreamCreate(&stream);
  findDensities<<<2, kCount / 2, 0, streams[0]>>>(particles, colours);
  sumPositions<<<1, kCount, 0, streams[1]>>>(particles, sums);
  cudaFree(colours);
  cudaFree(sums);
  return cudaFree(particles);
}
