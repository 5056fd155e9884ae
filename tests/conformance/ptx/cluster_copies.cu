// Addresses in other blocks of a cluster, and the bulk and asynchronous operations that reach them.
#include "../support.h"

#define RUN(text, ...) asm volatile(text ::__VA_ARGS__ : "memory")

__device__ unsigned address(const void *shared) { return __cvta_generic_to_shared(shared); }

__device__ unsigned inBlock(unsigned shared, unsigned rank) {
  asm("mapa.shared::cluster.u32 %0, %0, %1;" : "+r"(shared) : "r"(rank));
  return shared;
}

__device__ void syncCluster() { RUN("fence.proxy.async; barrier.cluster.arrive; barrier.cluster.wait;"); }

__device__ bool waitForFirstPhase(unsigned barrier) {
  unsigned done = 0;
  for (int spin = 0; !done && spin < 1 << 12; ++spin)
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.acquire.cluster.shared.b64 p, [%1], 0, 10000; selp.b32 %0, 1, 0, p; }"
                 : "=r"(done) : "r"(barrier) : "memory");
  return done;
}

__global__ void __cluster_dims__(2, 1, 1) copies(Log log, const unsigned *in, unsigned *out) {
  __shared__ alignas(16) unsigned own[32], copied[32], reduced[32], stored[32], broadcast[32];
  __shared__ u64 arrivals;
  const unsigned t = threadIdx.x, other = 1 - blockIdx.x, barrier = address(&arrivals);
  own[t] = in[threadId()];
  reduced[t] = 1u << 31;
  if (t == 0) RUN("mbarrier.init.shared.b64 [%0], 2; mbarrier.arrive.expect_tx.shared.b64 _, [%0], 516;", "r"(barrier));
  syncCluster();

  const unsigned remote = inBlock(barrier, other);
  RUN("st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.u32 [%0], %1, [%2];",
      "r"(inBlock(address(stored + t), other)), "r"(own[t] * 3), "r"(remote));
  if (t == 0) {
    RUN("cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%0], [%1], 128, [%2];",
        "r"(inBlock(address(copied), other)), "r"(address(own)), "r"(remote));
    RUN("cp.reduce.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes.min.u32 [%0], [%1], 128, [%2];",
        "r"(inBlock(address(reduced), other)), "r"(address(own)), "r"(remote));
    RUN("red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.min.u32 [%0], 5, [%1];",
        "r"(inBlock(address(reduced + 3), other)), "r"(remote));
    RUN("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];", "r"(remote));
    RUN("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u32 [%0], [%1], 128;"
        "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;", "l"(out), "r"(address(own)));
  }
  if (threadId() == 0)
    RUN("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1], 128, [%2], %3;",
        "r"(address(broadcast)), "l"(in), "r"(barrier), "h"(short(3)));
  RECORD(waitForFirstPhase(barrier));
  RECORD(copied[t]);
  RECORD(reduced[t]);
  RECORD(stored[t]);
  RECORD(broadcast[t]);

#define GENERIC(text) PTX(unsigned, "r", ".reg .b64 a; .reg .pred p; mapa.u64 a, %1, %2; " text, "l"(own + t), "r"(t % 2) : "memory")
  GENERIC("ld.u32 %0, [a]");
  GENERIC("getctarank.u64 %0, a");
  GENERIC("isspacep.shared p, a; selp.b32 %0, 1, 0, p");
  GENERIC("isspacep.shared::cluster p, a; selp.b32 %0, 1, 0, p");
  GENERIC("isspacep.global p, a; selp.b32 %0, 1, 0, p");
  syncCluster();
}

int main() {
  Buffer<unsigned> in(randomWords(64, 9)), out(32);
  runLogged(copies, 2, 32, in, out);
  report("reduced into global memory", out.read());
}
