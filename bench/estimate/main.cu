// Kernels for judging the profiler's estimate. Each is launched once, or with --time is timed from a cold L2.
// With --developed or --aside, only those run that the model was, or was not, developed with.
#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

#include "arithmetic.cuh"
#include "atomics.cuh"
#include "blocks.cuh"
#include "memory.cuh"
#include "units.cuh"

constexpr int K = 1 << 10, M = 1 << 20, kBallast = 16 * M;

std::string mode;
int4 *ballast;
int family = 0;

__global__ void evict(int4 *zeros) {
  if (const int4 v = zeros[rank()]; v.x | v.y | v.z | v.w) zeros[0].x = 0;
}

// Every third family is set aside whole, so that no variant of its kernel informs the model.
void run(const char *name, auto launch) {
  const bool isAside = family % 3 == 0;
  if (mode == (isAside ? "--developed" : "--aside")) return;
  if (mode != "--time") return launch();
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  float times[21];
  for (float &milliseconds : times) {
    evict<<<kBallast / 256, 256>>>(ballast);
    cudaEventRecord(start);
    launch();
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&milliseconds, start, stop);
  }
  std::sort(times, times + 21);
  printf("%s\t%s\t%.2f\n", name, isAside ? "aside" : "developed", 1000 * times[10]);
}

#define RUN(kernel, variant, grid, block, ...) \
  run(#kernel "<" #variant ">", [&] { kernel<variant><<<grid, block>>>(data, ##__VA_ARGS__); })
// Three variants of one kernel. The grid, the block and the arguments may depend on V.
#define FAMILY(kernel, a, b, c, ...)                     \
  ++family;                                              \
  { constexpr int V = a; RUN(kernel, a, __VA_ARGS__); }  \
  { constexpr int V = b; RUN(kernel, b, __VA_ARGS__); }  \
  { constexpr int V = c; RUN(kernel, c, __VA_ARGS__); }

cudaTextureObject_t textureOf(const float *pixels, int side) {
  cudaResourceDesc resource{cudaResourceTypeArray};
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMallocArray(&resource.res.array.array, &format, side, side);
  cudaMemcpy2DToArray(resource.res.array.array, 0, 0, pixels, 4 * side, 4 * side, side, cudaMemcpyDeviceToDevice);
  cudaTextureDesc description{};
  description.addressMode[0] = description.addressMode[1] = cudaAddressModeClamp;
  description.filterMode = cudaFilterModeLinear;
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &description, nullptr);
  return texture;
}

template <class T> T *upload(auto make) {
  std::vector<T> host(16 * M);
  for (unsigned i = 0; i < host.size(); ++i) host[i] = make(mix(i));
  T *copy;
  cudaMalloc(&copy, host.size() * sizeof(T));
  cudaMemcpy(copy, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice);
  return copy;
}

int main(int argc, char **argv) {
  mode = argc > 1 ? argv[1] : "";
  const Data data{upload<float>([](unsigned bits) { return (bits >> 8) / 16777216.0f; }),
                  upload<unsigned>([](unsigned bits) { return bits; }), upload<float>([](unsigned) { return 0.0f; })};
  const cudaTextureObject_t texture = textureOf(data.in, 1024);
  if (mode == "--time") {
    cudaMalloc(&ballast, kBallast * sizeof(int4));
    cudaMemset(ballast, 0, kBallast * sizeof(int4));
  }

  FAMILY(addNarrow, 1, 2, 8, 4 * M / 256, 256);
  FAMILY(triad, 64, 256, 1024, 4 * M / V, V);
  FAMILY(greyFromRgb, 128, 256, 512, 3 * M / V, V);
  FAMILY(stridedGrid, 132, 528, 4096, V, 256, 6 * M);
  FAMILY(gather, 14, 20, 24, 2 * M / 256, 256);
  FAMILY(gatherRows, 4, 16, 64, 4 * M / 256, 256);
  FAMILY(scatter, 14, 20, 24, M / 256, 256);
  FAMILY(sumOwnRow, 16, 256, 2048, 4 * M / V / 128, 128);
  FAMILY(multiplyByRows, 32, 512, 1024, 4 * M / V / 64, 64);
  FAMILY(scanOwnChunk, 8, 32, 128, 2 * M / V / 256, 256);
  FAMILY(sumColumns, 64, 512, 4096, 4 * M / V / 128, 128);
  FAMILY(moveParticles, 4, 6, 12, M / 2 / 256, 256);
  FAMILY(sparseRows, 4, 16, 64, 2 * M / V / 128, 128);
  FAMILY(boxBlurBytes, 1, 2, 3, dim3(64, 64), dim3(16, 16));
  FAMILY(searchSorted, 10, 16, 22, M / 4 / 256, 256);
  FAMILY(stencil3d, 8, 32, 128, dim3(128 / V, 128 / (256 / V), 128), dim3(V, 256 / V));
  FAMILY(followLinks, 2, 8, 32, 2 * M / V / 128, 128);
  FAMILY(poolShorts, 2, 3, 4, dim3(32, 128), dim3(32, 8));
  FAMILY(copyStrided, 3, 8, 16, M / 256, 256);
  FAMILY(translateBytes, 1, 4, 16, 8 * M / V / 256, 256);
  FAMILY(unfoldImage, 2, 3, 5, M / 4 / 256, 256);

  FAMILY(countInBins, 8, 14, 22, 2 * M / 256, 256);
  FAMILY(addAtKeys, 10, 18, 24, M / 256, 256);
  FAMILY(depositOnGrid, 64, 512, 2048, M / 4 / 256, 256);
  FAMILY(countInShared, 4, 256, 4096, 528, 256, 4 * M);
  FAMILY(appendChosen, 2, 16, 256, 2 * M / 256, 256);
  FAMILY(placeInBuckets, 8, 13, 18, M / 256, 256);
  FAMILY(insertInTable, 20, 21, 23, M / 2 / 256, 256);
  FAMILY(sumSegments, 4, 32, 1024, M / 256, 256);
  FAMILY(relaxEdges, 12, 17, 22, M / 256, 256);

  FAMILY(collatz, 64, 256, 1024, 128 * K / V, V);
  FAMILY(euclid, 12, 20, 31, 512 * K / 256, 256);
  FAMILY(isPrime, 12, 16, 18, 256 * K / 256, 256);
  FAMILY(escapeTime, 32, 128, 512, dim3(32, 32), dim3(16, 16));
  FAMILY(crcBits, 1, 4, 16, 2 * M / V / 256, 256);
  FAMILY(powerModulo, 4, 12, 24, 256 * K / 256, 256);
  FAMILY(sortOwnArray, 8, 16, 32, 2 * M / V / 128, 128);
  FAMILY(priceOptions, 1, 4, 8, 2 * M / V / 256, 256);
  FAMILY(sumDigits, 3, 7, 10, M / 256, 256);
  FAMILY(attract, 64, 256, 1024, 16 * M / V / 256, 256);
  FAMILY(newtonDouble, 2, 8, 24, 4 * M / V / 2 / 256, 256);
  FAMILY(throwDarts, 16, 64, 1024, 16 * M / V / 128, 128);
  FAMILY(branchByLane, 2, 4, 8, 256 * K / 256, 256);
  FAMILY(sumWaves, 2, 8, 32, 8 * M / V / 256, 256);
  FAMILY(nearestCentre, 4, 16, 64, 8 * M / V / 256, 256);

  FAMILY(reduceByShuffles, 1, 4, 16, 4 * M / V / 256, 256);
  FAMILY(scanBlock, 64, 256, 1024, 2 * M / V, V);
  FAMILY(sortBitonic, 64, 256, 1024, M / 2 / V, V);
  FAMILY(multiplyTiles, 8, 16, 32, dim3(384 / V, 384 / V), dim3(V, V), 384);
  FAMILY(softmaxRows, 128, 1024, 8192, 4 * M / V, 128);
  FAMILY(convolveTile, 2, 8, 32, 2 * M / 256, 256);
  FAMILY(multiplyInRegisters, 2, 4, 8, dim3(32 / V, 32 / V), dim3(16, 16), 512);
  FAMILY(transposeNarrow, 1, 2, 8, dim3(64, 64), dim3(32, 8));
  FAMILY(normaliseRows, 64, 512, 2048, 4 * M / V / 4, 128);

  FAMILY(multiplyFragments, 1, 2, 4, 528, 128, 512 / V);
  FAMILY(sampleImage, 1, 4, 16, dim3(32, 128), dim3(32, 8), texture);
  FAMILY(multiplyHalves, 256, 512, 768, dim3(V / 32, V / 32), 128);
  FAMILY(copyInBulk, 1, 4, 16, 32 * K / V, 128);
  FAMILY(sumThroughPipeline, 1, 2, 4, 528, 256, 16);
  FAMILY(rotateImage, 1, 2, 8, dim3(64, 64), dim3(16, 16), texture);

  const cudaError_t status = cudaDeviceSynchronize(), last = cudaGetLastError();
  if (status || last) fprintf(stderr, "%s\n", cudaGetErrorName(status ? status : last));
  return status || last;
}
