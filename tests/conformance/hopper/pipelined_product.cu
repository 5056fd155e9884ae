// A product as libraries write it: a producer warp multicasts tiles through a ring of stages to two warpgroups of consumers
// in each block of a cluster. One thread frees a stage for its whole warpgroup, and a tensor store writes the result.
// flags: -gencode=arch=compute_90a,code=sm_90a -lcuda
#include <cooperative_groups.h>
#include <cuda_bf16.h>
#include "hopper.h"

constexpr int kRows = 512, kColumns = 40, kDepth = 424, kStages = 2, kSteps = (kDepth + 63) / 64;

struct Shared {
  alignas(1024) nv_bfloat16 a[kStages][128 * 64], b[kStages][16 * 64];
  float c[2][64 * 16];
  Mbarrier full[kStages], empty[kStages];
};

__device__ void produce(Shared &s, const CUtensorMap &a, const CUtensorMap &b, int rank) {
  for (int step = 0; step < kSteps; ++step) {
    const int stage = step % kStages;
    s.empty[stage].wait(~(step / kStages) & 1);
    s.full[stage].arriveAndExpect(sizeof s.a[0] + sizeof s.b[0]);
    loadTile(s.a[stage], a, 64 * step, 128 * blockIdx.x, s.full[stage]);
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
                 " [%0], [%1, {%2, %3}], [%4], %5;" ::"r"(inShared(s.b[stage] + 8 * 64 * rank)), "l"(&b), "r"(64 * step),
                 "r"(16 * blockIdx.y + 8 * rank), "r"(inShared(&s.full[stage])), "h"(short(3)) : "memory");
  }
}

__device__ void consume(Shared &s, const CUtensorMap &c, int group, unsigned t) {
  float d[8];
  for (int step = 0; step < kSteps; ++step) {
    const int stage = step % kStages;
    s.full[stage].wait(step / kStages & 1);
    beginProducts();
    for (int k = 0; k < 64; k += 16)
      asm volatile("{ .reg .pred p; setp.ne.s32 p, %10, 0;"
                   "wgmma.mma_async.sync.aligned.m64n16k16.f32.bf16.bf16 {%0, %1, %2, %3, %4, %5, %6, %7}, %8, %9, p, 1, 1, 0, 0; }"
                   : EIGHT("+f", d) : "l"(describe(s.a[stage] + 64 * 64 * group + k, 16, 1024, 1)),
                     "l"(describe(s.b[stage] + k, 16, 1024, 1)), "r"(step + k) : "memory");
    commitProducts();
    awaitProducts<1>();
    if (step > 0 && t < 2)
      asm volatile("{ .reg .b32 far; mapa.shared::cluster.u32 far, %0, %1; mbarrier.arrive.release.cluster.shared::cluster.b64 _, [far]; }"
                   ::"r"(inShared(&s.empty[(step - 1) % kStages])), "r"(t) : "memory");
  }
  awaitProducts<0>();
  pin(d);
  for (int i = 0; i < 8; ++i) s.c[group][(t / 32 * 16 + t % 32 / 4 + i / 2 % 2 * 8) * 16 + i / 4 * 8 + t % 4 * 2 + i % 2] = d[i];
  fenceAsyncProxy();
  asm volatile("bar.sync %0, 128;" ::"r"(group + 1) : "memory");
  if (t == 0)
    asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
                 "cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;"
                 ::"l"(&c), "r"(16 * blockIdx.y), "r"(128 * blockIdx.x + 64 * group), "r"(inShared(s.c[group])) : "memory");
}

__global__ void __cluster_dims__(2) __launch_bounds__(384, 1)
    multiply(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap b, const __grid_constant__ CUtensorMap c) {
  __shared__ Shared s;
  const auto cluster = cooperative_groups::this_cluster();
  if (threadIdx.x < kStages) s.full[threadIdx.x].init(1), s.empty[threadIdx.x].init(4);
  fenceAsyncProxy();
  cluster.sync();
  if (threadIdx.x < 128) {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 40;");
    if (threadIdx.x == 0) produce(s, a, b, cluster.block_rank());
  } else {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 232;");
    consume(s, c, threadIdx.x / 128 - 1, threadIdx.x % 128);
  }
  cluster.sync();
}

int main() {
  const auto a = smallIntegers<nv_bfloat16>(kRows * kDepth, 9, 1), b = smallIntegers<nv_bfloat16>(kColumns * kDepth, 9, 2);
  const Buffer<nv_bfloat16> inA(a), inB(b);
  Buffer<float> out(kRows * kColumns);
  const auto type = CU_TENSOR_MAP_DATA_TYPE_BFLOAT16;
  multiply<<<dim3(kRows / 128, (kColumns + 15) / 16), 384>>>(
      tensorMap(type, 2, inA, {kDepth, kRows}, {64, 128}, CU_TENSOR_MAP_SWIZZLE_128B),
      tensorMap(type, 2, inB, {kDepth, kColumns}, {64, 8}, CU_TENSOR_MAP_SWIZZLE_128B),
      tensorMap(CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 4, out, {kColumns, kRows}, {16, 64}));
  const std::vector<float> c = out.read(), left(a.begin(), a.end()), right(b.begin(), b.end());
  int matches = 0;
  for (int i = 0; i < kRows * kColumns; ++i) {
    float sum = 0;
    for (int k = 0; k < kDepth; ++k) sum += left[i / kColumns * kDepth + k] * right[i % kColumns * kDepth + k];
    matches += sum == c[i];
  }
  printf("%d of %d sums are right\n", matches, kRows * kColumns);
}
