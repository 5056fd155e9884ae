// Asynchronous operations take effect as late as PTX allows, so a wait that is missing or too short shows.
// flags: -gencode=arch=compute_90a,code=sm_90a
// expected: derived from the order that docs/hopper.md gives. A GPU may also finish any of these earlier.
#include <cuda_fp16.h>
#include "hopper.h"

#define RUN(text, ...) asm volatile(text ";" ::__VA_ARGS__ : "memory")
#define SEE(label, value) log.put(label, *(volatile unsigned *)&(value))

__global__ void smallCopies(Log log, const unsigned *in) {
  __shared__ unsigned tile[4][32];
  __shared__ Mbarrier full;
  const unsigned t = threadIdx.x;
  if (t == 0) full.init(32);
  __syncthreads();
  for (int i = 0; i < 4; ++i) {
    tile[i][t] = 0;
    RUN("cp.async.ca.shared.global [%0], [%1], 4", "r"(inShared(&tile[i][t])), "l"(in + i));
    if (i < 2 || (i == 2 && t % 2)) RUN("cp.async.commit_group");
  }
  __syncthreads();
  SEE("cp.async without a wait", tile[0][t]);
  RUN("cp.async.wait_group 1");
  SEE("the first group", tile[0][t]);
  SEE("the second, where a third follows it", tile[1][t]);
  RUN("cp.async.wait_group 0");
  SEE("the third, where it was committed", tile[2][t]);
  RUN("cp.async.mbarrier.arrive.noinc.shared.b64 [%0]", "r"(inShared(&full)));
  SEE("before the barrier's wait", tile[3][t]);
  __syncthreads();
  full.wait(0);
  SEE("after it", tile[3][t]);
}

__global__ void bulkCopies(Log log, const unsigned *in, unsigned *out) {
  __shared__ alignas(16) unsigned tile[3][4];
  __shared__ Mbarrier full[3];
  for (int i = 0; i < 3; ++i) {
    tile[i][0] = 0;
    full[i].init(1);
    fenceAsyncProxy();
    full[i].arriveAndExpect(16);
    RUN("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 16, [%2]", "r"(inShared(tile[i])), "l"(in),
        "r"(inShared(&full[i])));
  }
  full[1].wait(0);
  SEE("a bulk copy at another barrier", tile[0][0]);
  SEE("the one at this barrier", tile[1][0]);
  while (!*(volatile unsigned *)tile[2]) {}
  SEE("one that is only polled", tile[2][0]);

#define STORE(to) RUN("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 16; cp.async.bulk.commit_group", "l"(to), "r"(inShared(tile[1])))
  STORE(out);
  tile[1][0] = 5;
  RUN("cp.async.bulk.wait_group.read 0");
  tile[1][0] = 6;
  SEE("a store whose source has been read", out[0]);
  RUN("cp.async.bulk.wait_group 0");
  SEE("one whose source changed before that", out[0]);
  STORE(out + 4); // The block ends first.
}

#define PRODUCT(d) \
  asm volatile("wgmma.mma_async.sync.aligned.m64n16k16.f32.f16.f16 {%0, %1, %2, %3, %4, %5, %6, %7}, %8, %8, 0, 1, 1, 0, 0;" \
               : EIGHT("+f", d) : "l"(describe(tile, 128, 256, 0)) : "memory")

__global__ void products(Log log) {
  __shared__ alignas(128) half tile[1024];
  const auto fill = [&](float value) {
    __syncthreads();
    for (int i = threadIdx.x; i < 1024; i += 128) tile[i] = value;
    fenceAsyncProxy();
    __syncthreads();
  };
  float first[8] = {}, second[8] = {};
  fill(1);
  beginProducts();
  PRODUCT(first);
  commitProducts();
  PRODUCT(second);
  commitProducts();
  awaitProducts<1>();
  fill(2);
  awaitProducts<0>();
  pin(first), pin(second);
  log.put("wgmma whose factors changed after its wait", first[7]);
  log.put("before its wait", second[7]);
  beginProducts();
  PRODUCT(first);
  log.put("its sums, read without a wait", first[7]);
}

int main() {
  const Buffer<unsigned> in(std::vector<unsigned>{1, 2, 3, 4});
  Buffer<unsigned> out(8);
  runLogged(smallCopies, 1, 32, in);
  runLogged(bulkCopies, 1, 1, in, out);
  report("stored", out.read());
  runLogged(products, 1, 128);
}
