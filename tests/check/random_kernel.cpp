// Runs one of the differential tester's kernels, with or without a barrier that it needs.
#include "device.h"
#include "kernel.h"

#include <cstdio>

int main(int argc, char **argv) {
  using namespace cuweft::differential;
  constexpr int kNeedsNoBarrier = 77;
  if (argc != 4) {
    std::fputs("usage: random_kernel DRIVER SEED whole|racy\n", stderr);
    return 2;
  }
  Kernel kernel = generateKernel(std::stoull(argv[2]), Asynchrony::Never);
  if (std::string_view(argv[3]) == "racy" && !dropNeededBarrier(kernel)) return kNeedsNoBarrier;
  Device(argv[1]).run(toPtx(kernel));
}
