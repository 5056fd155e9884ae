// What the debugger's tests stop in. They name a line by the word in its comment.
#include <assert.h>
#include <cuda_fp16.h>
#include <stdio.h>
#include <string.h>

struct Affine {
  float scale;
  int shift[2];

  __device__ float operator()(float value) const {
    return scale * value + shift[1]; // apply
  }
};

__constant__ int weights[4] = {10, 20, 30, 40};
__device__ int visits = 7;

__device__ int factorial(int n); // In library.cu, or here without -rdc.
#ifndef __CUDACC_RDC__
#include "library.cu"
#endif

__device__ __forceinline__ int mirror(int at) {
  const int last = blockDim.x - 1; // mirror
  return last - at;
}

template <class T> __global__ void reverse(const T *in, T *out, Affine f) { // header
  __shared__ T tile[64];
  extern __shared__ int scratch[];
  const int t = threadIdx.x;                 // first
  const int i = blockIdx.x * blockDim.x + t; // index
  int local[3] = {t, weights[t % 4], visits};
  T *mine = &tile[t];
  *mine = in[i];         // load
  __syncthreads();       // barrier
  T v = tile[mirror(t)]; // read
  if (t % 2)             // branch
    v = f(v);            // odd
  else
    scratch[t / 2 % 4] = factorial(3); // even
  out[i] = v + local[0] - t;           // store
} // end

__global__ void fail(int *data, int how) {
  const bool isCulprit = blockIdx.x == 1 && threadIdx.x == 5;
  if (how == 0 && isCulprit) data[1 << 28] = 1;                       // wild
  if (how == 1) assert(!isCulprit);                                   // assertion
  if (how == 2 && isCulprit) __trap();                                // trap
  if (how == 3 && isCulprit) *(int *)((char *)data + 1) = 1;          // misaligned
  if (how == 4 && isCulprit) free(data);                              // free
  if (how == 5) asm volatile("bar.sync %0;" ::"r"(threadIdx.x / 32)); // deadlock
  if (how == 6) atomicAdd(data, 1);                                   // host
}

__global__ void awaitFlag(volatile int *flag) {
  if (threadIdx.x == 31) flag[1] = 1; // arrive
  while (!*flag) continue;            // spin
}

__global__ void release(volatile int *flag) {
  const __half half = 1.5f; // convert
  const dim3 size(int(half), 2);
  *flag = size.x; // release
}

int main(int count, char **arguments) {
  float values[256], *in, *out;
  for (int i = 0; i < 256; ++i) values[i] = i;
  cudaMalloc(&in, sizeof values);
  cudaMalloc(&out, sizeof values);
  cudaMemset(out, 0, sizeof values);
  cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice);

  if (count == 1) {
    reverse<<<4, 64, 16>>>(in, out, Affine{2, {0, 1}});
    const bool isDone = cudaStreamQuery(0) == cudaSuccess;
    cudaMemcpy(values, out, sizeof values, cudaMemcpyDeviceToHost); // launched
    printf("%g %g %g\n", values[0], values[1], values[255]);        // report
  } else if (!strcmp(arguments[1], "streams")) {
    cudaStream_t streams[2];
    for (cudaStream_t &stream : streams) cudaStreamCreate(&stream);
    awaitFlag<<<1, 32, 0, streams[0]>>>((int *)out);
    // Otherwise the second kernel may end before the first begins.
    for (int hasArrived = 0; !hasArrived; cudaStreamSynchronize(streams[1]))
      cudaMemcpyAsync(&hasArrived, out + 1, sizeof hasArrived, cudaMemcpyDeviceToHost, streams[1]);
    release<<<1, 1, 0, streams[1]>>>((int *)out);
  } else if (!strcmp(arguments[1], "peek")) {
    printf("%g\n", in[0]); // peek
  } else {
    const int how = arguments[1][0] - '0';
    fail<<<2, 64>>>((int *)(how == 6 ? values : out), how);
  }
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
