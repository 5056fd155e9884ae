// Groups passed as thread_group, tiles of tiles, tiles that wait at once, the order of float sums, and two grids
// that synchronise at the same time.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include "../support.h"

namespace cg = cooperative_groups;

struct Three { short a, b, c; };

__device__ __noinline__ unsigned rotate(cg::thread_group group, unsigned *scratch, unsigned x) {
  scratch += threadIdx.x - group.thread_rank();
  scratch[group.thread_rank()] = x;
  group.sync();
  x = scratch[(group.thread_rank() + 1) % group.size()];
  cg::sync(group);
  return x;
}

template <class Group> __device__ void collectives(Log &log, const Group &group, unsigned x) {
  const float fraction = int(x) * 0x1p-20f;
  RECORD(unsigned(group.meta_group_size() << 16 | group.meta_group_rank() << 8 | group.thread_rank()));
  RECORD(cg::reduce(group, fraction, cg::plus<float>()));
  RECORD(cg::inclusive_scan(group, fraction));
  RECORD(cg::exclusive_scan(group, fraction));
  RECORD(cg::exclusive_scan(group, x, cg::greater<unsigned>()));
  RECORD(cg::inclusive_scan(group, x, [](unsigned a, unsigned b) { return a * 3 + b; }));
  RECORD(group.shfl(Three{1, 2, short(x)}, group.size() - 1).c);
  RECORD(group.all(x % 64 != 0) != 0);
}

__global__ void kinds(Log log, const unsigned *in) {
  __shared__ unsigned scratch[256];
  const cg::thread_block block = cg::this_thread_block();
  const unsigned x = in[threadId()];
  RECORD(rotate(block, scratch, x));
  RECORD(rotate(cg::tiled_partition(cg::tiled_partition(block, 16), 4), scratch, x));
  const cg::thread_block_tile<128> large = cg::tiled_partition<128>(block);
  const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(large);
  RECORD(rotate(cg::tiled_partition<8>(warp), scratch, x));
  collectives(log, large, x);
  collectives(log, cg::tiled_partition<8>(warp), x);
  const cg::coalesced_group side = cg::binary_partition(warp, x & 256);
  collectives(log, side, x);
  collectives(log, cg::labeled_partition(side, x % 3), x);
  collectives(log, cg::tiled_partition(side, 4), x);
  collectives(log, cg::binary_partition(warp, true), x);
  RECORD(side.ballot(x & 1)), RECORD(side.match_any(x % 3));
  const unsigned down = side.shfl_down(x, 2), up = side.shfl_up(x, 3);
  RECORD(side.thread_rank() + 2 < side.size() ? down : 0), RECORD(side.thread_rank() >= 3 ? up : 0);
  const auto medium = cg::tiled_partition<64>(large);
  unsigned sum = x;
  for (unsigned i = 0; i <= threadIdx.x / 64; ++i) sum = cg::reduce(medium, sum ^ threadIdx.x, cg::plus<unsigned>());
  RECORD(cg::reduce(large, sum, cg::bit_xor<unsigned>()) + sum);
  cg::memcpy_async(warp, (char *)scratch + threadIdx.x / 32 * 128 + 1, 77, (const char *)in + 2, 90);
  cg::wait(block);
  RECORD(scratch[(threadIdx.x & ~16u) | 1]);
}

__global__ void relay(unsigned *cells, int rounds) {
  const cg::grid_group grid = cg::this_grid();
  for (int round = 0; round < rounds; ++round) {
    const unsigned next = cells[(grid.thread_rank() + 65) % grid.size()];
    auto token = grid.barrier_arrive();
    grid.barrier_wait(std::move(token));
    cells[grid.thread_rank()] = next * 5 + round + grid.block_rank();
    cg::sync(grid);
  }
}

int main() {
  runLogged(kinds, 2, 256, Buffer<unsigned>(randomWords(512, 3)));
  Buffer<unsigned> cells[] = {Buffer<unsigned>(randomWords(128, 4)), Buffer<unsigned>(randomWords(128, 5))};
  int rounds = 200;
  for (Buffer<unsigned> &own : cells) {
    cudaStream_t stream;
    CHECK(cudaStreamCreate(&stream));
    void *arguments[] = {&own.data, &rounds};
    CHECK(cudaLaunchCooperativeKernel((void *)relay, 2, 64, arguments, 0, stream));
  }
  for (Buffer<unsigned> &own : cells) report("two grids at once", own.read());
}
