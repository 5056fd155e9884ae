// Tensor maps that a kernel builds or changes, maps in each kind of memory, multicast, and the errors of bad copies.
// flags: -gencode=arch=compute_90a,code=sm_90a -lcuda
#include <cooperative_groups.h>
#include <sys/wait.h>
#include <unistd.h>
#include "hopper.h"

__constant__ CUtensorMap inConstant;

struct Tile {
  alignas(1024) unsigned words[512];
  Mbarrier full;

  __device__ void prepare(unsigned bytes) {
    for (int i = threadIdx.x; i < 512; i += 32) words[i] = 0;
    if (threadIdx.x == 0) full.init(1), full.arriveAndExpect(bytes);
    fenceAsyncProxy();
    __syncthreads();
  }
  __device__ void copyTo(unsigned *out) {
    unsigned done = 0;
    for (int tries = 0; tries < 2000 && !done; ++tries) {
      __nanosleep(500);
      asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared::cta.b64 p, [%1], 0; selp.u32 %0, 1, 0, p; }"
                   : "=r"(done) : "r"(inShared(&full)) : "memory");
    }
    for (int i = threadIdx.x; i < 512; i += 32) out[i] = done ? words[i] : ~0u;
  }
};

#define REPLACE(field, operands, ...) \
  asm volatile("tensormap.replace.tile." field " [%0], " operands ";" ::"r"(inShared(&draft)), ##__VA_ARGS__ : "memory")

// As Triton does, it starts from zeros.
template <int Type> __global__ void build(CUtensorMap *map, void *data, unsigned width, unsigned bytes, unsigned *out) {
  __shared__ Tile tile;
  __shared__ CUtensorMap draft;
  ((unsigned *)&draft)[threadIdx.x] = 0;
  tile.prepare(bytes);
  if (threadIdx.x == 0) {
    REPLACE("global_address.shared::cta.b1024.b64", "%1", "l"(data));
    REPLACE("rank.shared::cta.b1024.b32", "1");
    REPLACE("box_dim.shared::cta.b1024.b32", "0, %1", "r"(width));
    REPLACE("box_dim.shared::cta.b1024.b32", "1, 14");
    REPLACE("global_dim.shared::cta.b1024.b32", "0, %1", "r"(width * 3 / 4));
    REPLACE("global_dim.shared::cta.b1024.b32", "1, 11");
    REPLACE("global_stride.shared::cta.b1024.b64", "0, %1", "l"(160ull));
    REPLACE("element_stride.shared::cta.b1024.b32", "0, 1");
    REPLACE("element_stride.shared::cta.b1024.b32", "1, 2");
    REPLACE("elemtype.shared::cta.b1024.b32", "%1", "n"(Type));
    REPLACE("interleave_layout.shared::cta.b1024.b32", "0");
    REPLACE("swizzle_mode.shared::cta.b1024.b32", "2");
    REPLACE("fill_mode.shared::cta.b1024.b32", "%1", "n"(int(Type >= 6)));
  }
  __syncwarp();
  asm volatile("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%0], [%1], 128;"
               "fence.proxy.tensormap::generic.acquire.gpu [%0], 128;" ::"l"(map), "r"(inShared(&draft)) : "memory");
  if (threadIdx.x == 0) loadTile(tile.words, *map, 0, 1, tile.full);
  tile.copyTo(out);
}

__global__ void redirect(CUtensorMap *map, void *data) {
  asm volatile("tensormap.replace.tile.global_address.global.b1024.b64 [%0], %1;"
               "tensormap.replace.tile.global_dim.b1024.b32 [%0], 1, 3;"
               "fence.proxy.tensormap::generic.release.gpu;" ::"l"(map), "l"(data) : "memory");
}

__global__ void fetch(const CUtensorMap *map, unsigned *out) {
  __shared__ Tile tile;
  tile.prepare(8 * 4 * 4);
  if (!map) map = &inConstant;
  if (threadIdx.x == 0) {
    asm volatile("prefetch.tensormap [%0]; cp.async.bulk.prefetch.tensor.2d.L2.global.tile [%0, {4, 1}];" ::"l"(map));
    asm volatile("{ .reg .b64 policy; createpolicy.fractional.L2::evict_first.b64 policy;"
                 "cp.async.bulk.tensor.2d.shared::cta.global.mbarrier::complete_tx::bytes.L2::cache_hint"
                 " [%0], [%1, {4, 1}], [%2], policy; }" ::"r"(inShared(tile.words)), "l"(map), "r"(inShared(&tile.full)) : "memory");
  }
  tile.copyTo(out);
}

// Each block fetches a quarter for itself and the next.
__global__ void __cluster_dims__(4) share(const __grid_constant__ CUtensorMap map, unsigned *out) {
  __shared__ Tile tile;
  tile.prepare(2 * 8 * 4 * 4);
  cooperative_groups::this_cluster().sync();
  const int rank = blockIdx.x;
  if (threadIdx.x == 0)
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
                 " [%0], [%1, {0, %3}], [%2], %4;" ::"r"(inShared(tile.words + 32 * rank)), "l"(&map), "r"(inShared(&tile.full)),
                 "r"(4 * rank), "h"((unsigned short)(1 << rank | 1 << (rank + 1) % 4)) : "memory");
  tile.copyTo(out + 512 * rank);
  cooperative_groups::this_cluster().sync();
}

enum Mistake { kTileOff16, kTileOff64, kOddColumn, kOddColumnOfStore, kNegativeStore, kLowerRank, kHigherRank, kFloatMinimum,
               kZeroMap, kMapOff32, kNullTensor, kAsIm2col, kBeforeCorner, kAfterCorner, kOddBulkSize, kOddBulkSource,
               kMistakes };

__global__ void err(const CUtensorMap *map, Mistake mistake, unsigned *out) {
  __shared__ Tile tile;
  tile.prepare(8 * 4 * 4);
  if (mistake == kMapOff32) map = (const CUtensorMap *)((const char *)map + 32);
  const unsigned skip = mistake == kTileOff16 ? 16 : mistake == kTileOff64 ? 64 : 0;
  const int x = mistake == kOddColumn || mistake == kOddColumnOfStore, y = -(mistake == kNegativeStore);
#define RUN(text) \
  asm volatile(text ";" ::"r"(inShared(tile.words) + skip), "l"(map), "r"(inShared(&tile.full)), "r"(x), "r"(y), "h"(short(0)), \
               "l"(out + (mistake == kOddBulkSource)), "r"(mistake == kOddBulkSize ? 136 : 128) : "memory")
#define LOAD(rank, rest) RUN("cp.async.bulk.tensor." rank ".shared::cluster.global" rest)
  if (threadIdx.x == 0) {
    if (mistake == kLowerRank) LOAD("1d", ".mbarrier::complete_tx::bytes [%0], [%1, {%3}], [%2]");
    else if (mistake == kHigherRank) LOAD("3d", ".mbarrier::complete_tx::bytes [%0], [%1, {%3, %4, %4}], [%2]");
    else if (mistake >= kAsIm2col && mistake <= kAfterCorner)
      LOAD("3d", ".im2col.mbarrier::complete_tx::bytes [%0], [%1, {%3, %4, %4}], [%2], {%5}");
    else if (mistake == kNegativeStore || mistake == kOddColumnOfStore)
      RUN("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%1, {%3, %4}], [%0]");
    else if (mistake == kFloatMinimum) RUN("cp.reduce.async.bulk.tensor.2d.global.shared::cta.min.bulk_group [%1, {%3, %4}], [%0]");
    else if (mistake >= kOddBulkSize) RUN("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%6], %7, [%2]");
    else LOAD("2d", ".mbarrier::complete_tx::bytes [%0], [%1, {%3, %4}], [%2]");
    asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
  }
  tile.copyTo(out);
}

void showError(const char *name, Mistake mistake) {
  Buffer<unsigned> data(1200), out(512);
  Buffer<char> place(256);
  const auto type = CU_TENSOR_MAP_DATA_TYPE_FLOAT32;
  std::vector<cuuint64_t> sizes{40, 30};
  if (mistake == kAsIm2col) sizes.push_back(1);
  CUtensorMap map = tensorMap(type, 4, mistake == kNullTensor ? (void *)4096 : data, sizes, {8, 4, 1});
  if (mistake == kBeforeCorner || mistake == kAfterCorner) {
    const cuuint64_t sizes[] = {8, 4, 4}, strides[] = {32, 128};
    const cuuint32_t steps[] = {1, 1, 1};
    const int lower = mistake == kBeforeCorner ? 1 : -2, upper = mistake == kBeforeCorner ? 0 : -4;
    CHECK(cuTensorMapEncodeIm2col(&map, type, 3, data, sizes, strides, &lower, &upper, 8, 4, steps, {}, {}, {}, {}));
  }
  if (mistake != kZeroMap) CHECK(cudaMemcpy(place + 32 * (mistake == kMapOff32), &map, sizeof map, cudaMemcpyHostToDevice));
  err<<<1, 32>>>((CUtensorMap *)place.data, mistake, out);
  const cudaError_t error = cudaDeviceSynchronize();
  printf("%s: %s\n", name, error ? cudaGetErrorName(error) : out.read()[0] ? "never arrives" : "arrives");
}

// After a fault, a process can use the GPU no more.
void showErrors() {
  const char *names[] = {"tile 16 bytes off", "tile 64 bytes off", "load from an odd column", "store to an odd column",
                         "store before the start", "too few coordinates", "too many coordinates", "minimum of floats",
                         "map of zeros", "map 32 bytes off", "no tensor", "tiled map for im2col",
                         "pixel before the lower corner", "pixel after the upper corner", "bulk size", "bulk source"};
  for (int mistake = 0; mistake < kMistakes; ++mistake) {
    if (fork() == 0) showError(names[mistake], Mistake(mistake)), _exit(0);
    wait(nullptr);
  }
}

template <int... Types> void showBuilt(CUtensorMap *map, unsigned *data) {
  const auto show = [&](auto kernel, int type) {
    Buffer<unsigned> out(512);
    kernel<<<1, 32>>>(map, data, 64 / "\1\2\4\4\10\10\2\4\4\10\2\4\4"[type], 7 * 64, out);
    printf("type %d, ", type);
    report("built", out.read());
  };
  (show(build<Types>, Types), ...);
}

int main() {
  setbuf(stdout, nullptr);
  showErrors();
  const Buffer<unsigned> data(randomWords(1200, 1));
  const CUtensorMap map = tensorMap(CU_TENSOR_MAP_DATA_TYPE_UINT32, 4, data, {40, 30}, {8, 4});
  Buffer<CUtensorMap> inGlobal(std::vector<CUtensorMap>{map});
  Buffer<unsigned> out(512), shared(2048);
  CHECK(cudaMemcpyToSymbol(inConstant, &map, sizeof map));
  fetch<<<1, 32>>>(nullptr, out);
  report("in constant memory", out.read());
  redirect<<<1, 1>>>(inGlobal, data + 80);
  fetch<<<1, 32>>>(inGlobal, out);
  report("changed in global memory", out.read());
  share<<<4, 32>>>(map, shared);
  report("multicast", shared.read());
  showBuilt<0, 4, 8, 9, 10, 11>(inGlobal, data);
}
