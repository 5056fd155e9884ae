// Nearly every CUDA call returns an error code. CHECK ends the program at the first that fails.
#pragma once

#include <cstdio>
#include <cstdlib>

#define CHECK(call) check((call), __FILE__, __LINE__)

inline void check(cudaError_t error, const char *file, int line) {
  if (error == cudaSuccess) return;
  fprintf(stderr, "%s:%d: %s\n", file, line, cudaGetErrorString(error));
  exit(1);
}
