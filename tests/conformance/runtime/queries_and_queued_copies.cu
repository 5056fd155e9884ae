// The less used queries of devices, streams, kernels and libraries, and the asynchronous forms of copies.
#include "../support.h"

__device__ char symbol[] = "symbol";
__global__ void nothing() {}

char *device, *host;
cudaStream_t stream;

void show(const char *what) {
  CHECK(cudaMemcpyAsync(host + 64, device + 64, 16, cudaMemcpyDefault, stream) || cudaStreamSynchronize(stream));
  printf("%s: %.16s\n", what, host + 64);
  CHECK(cudaMemset3DAsync({device + 64, 4, 4, 2}, '.', {4, 2, 2}, stream));
}

void copies() {
  cudaMalloc(&device, 128), cudaMallocHost(&host, 128);
  cudaMemcpy(device, "abcdefghijklmnop", 16, cudaMemcpyDefault), cudaMemset(device + 64, '-', 16);
  char *out = device + 64;
  CHECK(cudaMemcpyPeerAsync(out, 0, device, 0, 3, stream));
  show("peer");
  const cudaMemcpy3DParms box = {nullptr, {1, 0, 0}, {device, 4, 4, 2}, nullptr, {}, {out, 4, 4, 2}, {2, 1, 2}, cudaMemcpyDefault};
  CHECK(cudaMemcpy3DAsync(&box, stream));
  show("box");
  const cudaMemcpy3DPeerParms peer = {nullptr, {0, 1, 0}, box.srcPtr, 0, nullptr, {}, box.dstPtr, 0, box.extent};
  CHECK(cudaMemcpy3DPeerAsync(&peer, stream));
  show("box to a peer");
  CHECK(cudaMemcpyFromSymbolAsync(out, symbol, 4, 2, cudaMemcpyDeviceToDevice, stream));
  show("symbol");

  cudaMipmappedArray_t levels;
  cudaArray_t array;
  cudaChannelFormatDesc channels = cudaCreateChannelDesc<char2>();
  CHECK(cudaMallocMipmappedArray(&levels, &channels, {4, 4, 0}, 2) || cudaGetMipmappedArrayLevel(&array, levels, 1));
  CHECK(cudaMemcpy2DToArrayAsync(array, 0, 0, device, 8, 4, 2, cudaMemcpyDefault, stream));
  CHECK(cudaMemcpy2DFromArrayAsync(out, 3, array, 2, 0, 2, 2, cudaMemcpyDefault, stream));
  show("rows of an array");
  CHECK(cudaMemcpyFromArrayAsync(out, array, 2, 0, 6, cudaMemcpyDefault, stream));
  show("a run of an array");
  CHECK(cudaGetChannelDesc(&(channels = {}), array));
  cudaTextureObject_t texture;
  cudaResourceDesc resource = {cudaResourceTypeArray};
  resource.res.array.array = array;
  const cudaTextureDesc sampling = {};
  cudaResourceViewDesc view = {cudaResViewFormatUnsignedShort1, 2, 2};
  CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, &view) || cudaGetTextureObjectResourceViewDesc(&(view = {}), texture));
  printf("channels %d %d %d, view %d of %zu\n", channels.x, channels.y, channels.z, view.format, view.width);
  size_t width;
  CHECK(cudaDeviceGetTexture1DLinearMaxWidth(&width, &channels, 0));
  CHECK(cudaDestroyTextureObject(texture) || cudaFreeMipmappedArray(levels));
  printf("widest line %zu\n", width);
}

void kernels() {
  int blocks, clusterSize, clusters;
  size_t shared;
  cudaLaunchAttribute pairs = {cudaLaunchAttributeClusterDimension};
  pairs.val.clusterDim = {2, 1, 1};
  const cudaLaunchConfig_t config = {16, 1024, 0, nullptr, &pairs, 1};
  CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, nothing, 256, 40000, cudaOccupancyDisableCachingOverride));
  CHECK(cudaOccupancyAvailableDynamicSMemPerBlock(&shared, nothing, 8, 128));
  CHECK(cudaOccupancyMaxPotentialClusterSize(&clusterSize, nothing, &config) || cudaOccupancyMaxActiveClusters(&clusters, nothing, &config));
  printf("%d blocks, %zu bytes, clusters of %d, some fit: %d\n", blocks, shared, clusterSize, clusters > 0);

  FILE *file = fopen("two.ptx", "w");
  fputs(".version 8.0\n.target sm_90\n.address_size 64\n.global .u32 plain;\n.entry a() { ret; }\n.entry b() { ret; }\n", file), fclose(file);
  cudaLibrary_t library;
  cudaKernel_t found[2], named;
  unsigned count;
  void *variable;
  CHECK(cudaLibraryLoadFromFile(&library, "two.ptx", nullptr, nullptr, 0, nullptr, nullptr, 0) || remove("two.ptx"));
  CHECK(cudaLibraryGetKernelCount(&count, library) || cudaLibraryEnumerateKernels(found, 2, library) || cudaLibraryGetKernel(&named, library, "b"));
  printf("%u kernels, b among them: %d\n", count, (found[0] == named) + (found[1] == named));
  printf("no such variable: %s\n", cudaGetErrorName(cudaLibraryGetManaged(&variable, nullptr, library, "absent")));
}

int main() {
  int ordinal = 0, absent = 99;
  printf("valid devices: %d", cudaSetValidDevices(&ordinal, 1));
  printf(" %d\n", cudaSetValidDevices(&absent, 1));
  cudaSharedMemConfig banks;
  unsigned long long id, legacyId;
  CHECK(cudaStreamCreate(&stream) || cudaDeviceGetSharedMemConfig(&banks));
  CHECK(cudaStreamGetId(stream, &id) || cudaStreamGetId(0, &legacyId) || cudaStreamGetDevice(stream, &(ordinal = -1)));
  int (*getVersion)(int *), version;
  CHECK(cudaGetDriverEntryPoint("cuDriverGetVersion", (void **)&getVersion, cudaEnableDefault) || getVersion(&version));
  printf("banks %d, device %d, ids differ: %d, CUDA 13 or later: %d\n", banks, ordinal, id != legacyId, version >= 13000);
  cudaMemPool_t pool;
  cudaMemAccessDesc access = {{cudaMemLocationTypeDevice, 0}, cudaMemAccessFlagsProtNone};
  cudaDeviceGetDefaultMemPool(&pool, 0);
  printf("closing a pool to its own device: %s\n", cudaGetErrorName(cudaMemPoolSetAccess(pool, &access, 1)));
  copies(), kernels();
}
