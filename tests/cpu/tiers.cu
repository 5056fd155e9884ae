// Kernels for watching the tiers. The first argument picks what to do with them.
#include <cstdio>
#include <map>
#include <poll.h>
#include <string>

#ifndef NEIGHBOUR
#define NEIGHBOUR 1
#endif

__device__ float unrelated[NEIGHBOUR];
__global__ void neighbour(float *data) { data[threadIdx.x] = unrelated[0] + NEIGHBOUR; }

__device__ float step = 1;
__global__ void light(float *data) { data[threadIdx.x] += step; }

// It takes long to optimise, and adds 1 as well.
__global__ void heavy(float *data) {
  double x = threadIdx.x;
#pragma unroll
  for (int i = 0; i < 8; ++i) x = sin(x + i) * pow(x * x, 0.25);
  data[threadIdx.x] += x < 1e9;
}

__global__ void endless(float *data, long long trips) {
  float x = data[threadIdx.x];
  while (trips--) x = x * x - 1;
  data[threadIdx.x] = x;
}

float *data;

void expect(int launches) {
  float result = 0;
  cudaMemcpy(&result, data + 31, sizeof result, cudaMemcpyDeviceToHost);
  puts(result == launches ? "right" : "wrong");
}

template <void kKernel(float *)> void untilInputEnds() {
  int launches = 0;
  for (pollfd input{0, POLLIN}; launches < 1 << 24 && poll(&input, 1, 0) == 0; ++launches) {
    kKernel<<<1, 32>>>(data);
    cudaDeviceSynchronize();
  }
  expect(launches);
}

void once() {
  light<<<1, 32>>>(data);
  expect(1);
}

void timed() {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaEventRecord(start);
  heavy<<<1, 32>>>(data);
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float milliseconds = -1;
  cudaEventElapsedTime(&milliseconds, start, stop);
  printf("%f\n", milliseconds);
  expect(1);
}

void forEver() {
  endless<<<1, 32>>>(data, 1LL << 60);
  cudaDeviceSynchronize();
}

int main(int, char **arguments) {
  const std::map<std::string, void (*)()> plays = {{"once", once},
                                                   {"light", untilInputEnds<light>},
                                                   {"heavy", untilInputEnds<heavy>},
                                                   {"timed", timed},
                                                   {"endless", forEver}};
  cudaMalloc(&data, 128);
  cudaMemset(data, 0, 128);
  plays.at(arguments[1])();
}
