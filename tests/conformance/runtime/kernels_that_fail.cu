// Kernels that a GPU ends: a grid's barrier after an ordinary launch, and accesses beside registered pages.
#include "graphs.h"

#include <cooperative_groups.h>
#include <cstdlib>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cg = cooperative_groups;

__global__ void isValid() { printf("valid: %d\n", cg::this_grid().is_valid()); }
__global__ void meet() { cg::this_grid().sync(); }
__global__ void meetAsGroup() { cg::sync(cg::this_grid()); }
__global__ void store(int *to) { *to = 7; }
__global__ void load(const int *from) { printf("loaded %d\n", *from); }
__global__ void add(int *to) { atomicAdd(to + threadIdx.x * 40, 1); }

// A fault spoils the context, so each trial has a process of its own.
template <class Trial> void apart(const char *what, Trial trial) {
  fflush(stdout);
  if (fork()) return void(wait(nullptr));
  trial();
  SHOW(what, cudaDeviceSynchronize());
  exit(0);
}

int main() {
  apart("validity", [] {
    isValid<<<1, 1>>>();
    cudaLaunchCooperativeKernel((void *)isValid, 1, 1, nullptr);
    cudaDeviceSynchronize();
    cudaGraphLaunch(instanceOf(CAPTURE(cudaLaunchCooperativeKernel((void *)isValid, 1, 1, nullptr, 0, s))), 0);
    cudaGraphLaunch(instanceOf(CAPTURE(isValid<<<1, 1, 0, s>>>())), 0);
  });
  apart("one block meets", [] { meet<<<1, 32>>>(); });
  apart("four blocks meet", [] { meetAsGroup<<<4, 64>>>(); });

  const int kWords = 1024; // Of a page.
  int *pages = (int *)mmap(nullptr, 4 * 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), *second = pages + kWords;
  const auto open = [&](unsigned flags = 0) { cudaHostRegister(second + 16, 64, flags); };
  apart("the rest of its page", [&] { open(), store<<<1, 1>>>(second + kWords - 1), load<<<1, 1>>>(second + kWords - 1); });
  apart("the page before", [&] { open(), load<<<1, 1>>>(second - 1); });
  apart("some lanes in the page after", [&] { open(), add<<<1, 32>>>(second); });
  apart("a read-only page", [&] { open(cudaHostRegisterReadOnly), load<<<1, 1>>>(second), cudaDeviceSynchronize(), store<<<1, 1>>>(second); });
  apart("after unregistering", [&] { open(), cudaHostRegister(second + 2 * kWords, 4, 0), cudaHostUnregister(second + 16), store<<<1, 1>>>(second + 16); });
}
