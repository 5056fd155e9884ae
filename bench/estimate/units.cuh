// Kernels for the tensor cores, the texture units and asynchronous copies.
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include "data.cuh"

namespace wmma = nvcuda::wmma;
using Left = wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>;
using Right = wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major>;
using Sums = wmma::fragment<wmma::accumulator, 16, 16, 16, float>;

KERNEL multiplyFragments(Data d, int steps) {
  Left a;
  Right b;
  Sums sums[V];
  wmma::fill_fragment(a, d.in[0]);
  wmma::fill_fragment(b, d.in[1]);
  for (int i = 0; i < V; ++i) wmma::fill_fragment(sums[i], d.in[2 + i]);
  for (int step = 0; step < steps / 4; ++step)
    for (int i = 0; i < V; ++i) wmma::mma_sync(sums[i], a, b, sums[i]);
  for (int i = 0; i < V; ++i) wmma::store_matrix_sync(d.out + (rank() / 32 * V + i) * 256, sums[i], 16, wmma::mem_row_major);
}

KERNEL sampleImage(Data d, cudaTextureObject_t image) {
  float sum = 0;
  for (int tap = 0; tap < V; ++tap) sum += tex2D<float>(image, rank() + tap % 4 + 0.3f, row() + tap / 4 + 0.3f);
  d.out[row() * 1024 + rank()] = sum;
}

KERNEL multiplyHalves(Data d) {
  const int warp = threadIdx.x / 32, top = blockIdx.y * 32 + warp / 2 * 16, left = blockIdx.x * 32 + warp % 2 * 16;
  Left a;
  Right b;
  Sums sums;
  wmma::fill_fragment(sums, 0);
  for (int k = 0; k < V; k += 16) {
    wmma::load_matrix_sync(a, (const half *)d.in + top * V + k, V);
    wmma::load_matrix_sync(b, (const half *)d.keys + left * V + k, V);
    wmma::mma_sync(sums, a, b, sums);
  }
  wmma::store_matrix_sync(d.out + top * V + left, sums, V, wmma::mem_row_major);
}

// Each block moves V KiB through its shared memory.
KERNEL copyInBulk(Data d) {
  __shared__ __align__(128) float tile[256 * V];
  __shared__ uint64_t landed;
  if (threadIdx.x) return;
  const unsigned at = __cvta_generic_to_shared(tile), barrier = __cvta_generic_to_shared(&landed);
  asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;" ::"r"(barrier) : "memory");
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier), "n"(1024 * V) : "memory");
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
               ::"r"(at), "l"(d.in + blockIdx.x * 256 * V), "n"(1024 * V), "r"(barrier) : "memory");
  for (int done = 0; !done;)
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], 0; selp.b32 %0, 1, 0, p; }"
                 : "=r"(done) : "r"(barrier) : "memory");
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2; cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;"
               ::"l"(d.out + blockIdx.x * 256 * V), "r"(at), "n"(1024 * V) : "memory");
}

KERNEL sumThroughPipeline(Data d, int tiles) {
  __shared__ __align__(16) float stages[2][256 * V];
  const auto fetch = [&](int tile) {
    if (tile < tiles)
      __pipeline_memcpy_async(&stages[tile % 2][threadIdx.x * V], d.in + ((blockIdx.x * tiles + tile) * 256 + threadIdx.x) * V, 4 * V);
    __pipeline_commit();
  };
  float sum = 0;
  fetch(0);
  for (int tile = 0; tile < tiles; ++tile) {
    fetch(tile + 1);
    __pipeline_wait_prior(1);
    __syncthreads();
    for (int k = 0; k < V; ++k) sum += stages[tile % 2][k * 256 + 255 - threadIdx.x];
    __syncthreads();
  }
  d.out[rank()] = sum;
}

KERNEL rotateImage(Data d, cudaTextureObject_t image) {
  float sum = 0;
  for (int turn = 1; turn <= V; ++turn) {
    const float x = rank() - 512, y = row() - 512, sine = 0.1f * turn, cosine = 1 - sine * sine / 2;
    sum += tex2D<float>(image, 512 + x * cosine - y * sine, 512 + x * sine + y * cosine);
  }
  d.out[row() * 1024 + rank()] = sum;
}
