// flags: -lcuda
// Edges of pools, registered memory, arrays and textures.
#include "graphs.h"

#include <cstdlib>
#include <cuda.h>
#include <sys/mman.h>

__global__ void spin() {
  for (const long long start = clock64(); clock64() - start < 100000000;) {}
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  char *a;
  cudaMalloc(&a, 1 << 22);
  cudaStream_t s;
  cudaStreamCreate(&s);
  cudaMemPool_t pool, current, made;
  for (const cudaMemLocationType type : {cudaMemLocationTypeInvalid, cudaMemLocationTypeDevice, cudaMemLocationTypeHost, cudaMemLocationTypeHostNuma, cudaMemLocationTypeHostNumaCurrent}) {
    cudaMemPoolProps properties = {cudaMemAllocationTypePinned, cudaMemHandleTypeNone, {type}};
    cudaMemLocation *place = &properties.location;
    pool = current = made = nullptr;
    printf("location %d: default %d,", type, cudaMemGetDefaultMemPool(&pool, place, cudaMemAllocationTypePinned));
    printf(" current %d,", cudaMemGetMemPool(&current, place, cudaMemAllocationTypePinned));
    printf(" same %d, create %d,", pool == current, cudaMemPoolCreate(&made, &properties));
    if (made && pool) {
      printf(" set %d,", cudaMemSetMemPool(place, cudaMemAllocationTypePinned, made));
      cudaMemGetMemPool(&current, place, cudaMemAllocationTypePinned);
      cudaMemAccessFlags access;
      cudaMemLocation device = {cudaMemLocationTypeDevice};
      cudaMemPoolGetAccess(&access, made, &device);
      printf(" taken %d, access %d, destroy %d,", current == made, access, cudaMemPoolDestroy(made));
      cudaMemGetMemPool(&current, place, cudaMemAllocationTypePinned);
      if (type == cudaMemLocationTypeDevice) printf(" back %d,", current == pool);
      printf(" destroy default %d,", cudaMemPoolDestroy(pool));
    }
    properties.handleTypes = cudaMemHandleTypePosixFileDescriptor;
    printf(" shareable %d\n", cudaMemPoolCreate(&made, &properties));
  }
  cudaMemLocation host = {cudaMemLocationTypeHost};
  cudaDeviceGetDefaultMemPool(&pool, 0);
  SHOW("a device's pool for the host", cudaMemSetMemPool(&host, cudaMemAllocationTypePinned, pool));

  const unsigned on = 1;
  cuPointerSetAttribute(&on, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, CUdeviceptr(a));
  spin<<<1, 1>>>(), cudaMemset(a, 0, 64);
  printf("a fill of synchronous memory is done: %d\n", cudaStreamQuery(0) == cudaSuccess);
  spin<<<1, 1>>>(), cudaMemcpy(a, a + 64, 64, cudaMemcpyDeviceToDevice);
  printf("a copy of synchronous memory is done: %d\n", cudaStreamQuery(0) == cudaSuccess);
  cudaDeviceSynchronize();

  char *pages = (char *)mmap(nullptr, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  SHOW("registering a part of a page", cudaHostRegister(pages + 100, 100, 0));
  SHOW("and another part", cudaHostRegister(pages + 300, 100, 0));
  SHOW("unregistering from the middle", cudaHostUnregister(pages + 150));
  SHOW("copying across its end", cudaMemcpy(a, pages + 150, 100, cudaMemcpyHostToDevice));
  SHOW("copying across its start", cudaMemcpy(a, pages + 50, 100, cudaMemcpyHostToDevice));
  cudaHostUnregister(pages + 100), cudaHostUnregister(pages + 300);
  mprotect(pages, 1 << 16, PROT_READ);
  SHOW("registering read-only pages", cudaHostRegister(pages, 1 << 16, 0));
  SHOW("and saying so", cudaHostRegister(pages, 1 << 16, cudaHostRegisterReadOnly));
  cudaHostUnregister(pages);

  cudaTextureObject_t texture;
  const cudaTextureDesc sampling = {};
  const auto plane = [&](const char *what, size_t width, size_t height, size_t pitch, size_t offset = 0) {
    cudaResourceDesc resource = {cudaResourceTypePitch2D};
    resource.res.pitch2D = {a + offset, cudaCreateChannelDesc<char>(), width, height, pitch};
    SHOW(what, cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  };
  plane("65000 rows", 4, 65000, 32), plane("65001 rows", 4, 65001, 32), plane("65537 rows", 4, 65537, 32);
  plane("131072 columns", 131072, 2, 131072), plane("131073 columns", 131073, 2, 131104);
  plane("the largest pitch", 4, 1, 2097120), plane("a larger pitch", 4, 1, 2097152);
  plane("rows beyond the allocation", 4, 65000, 128), plane("no rows", 4, 0, 32), plane("a misaligned start", 4, 4, 32, 32);
  const auto line = [&](const char *what, void *start, size_t bytes) {
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {start, cudaCreateChannelDesc<char>(), bytes};
    SHOW(what, cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  };
  line("a line beyond the allocation", a, 1 << 23), line("a line of 2^30", a, 1 << 30), line("a line of 2^33", a, size_t(1) << 33);
  line("an empty line", a, 0), line("a line of pageable memory", pages, 64);

  const cudaChannelFormatDesc formats[] = {cudaCreateChannelDesc<cudaChannelFormatKindUnsignedBlockCompressed1>(), cudaCreateChannelDesc<cudaChannelFormatKindUnsignedBlockCompressed3>(),
                                           cudaCreateChannelDesc<cudaChannelFormatKindSignedBlockCompressed4>(), cudaCreateChannelDesc<cudaChannelFormatKindSignedBlockCompressed6H>()};
  for (const cudaChannelFormatDesc &format : formats) {
    cudaArray_t array;
    printf("compressed %d: 15x15 %d,", format.f, cudaMallocArray(&array, &format, 15, 15));
    printf(" 16 %d,", cudaMallocArray(&array, &format, 16, 0));
    printf(" surface %d,", cudaMallocArray(&array, &format, 16, 16, cudaArraySurfaceLoadStore));
    printf(" 16x16 %d,", cudaMallocArray(&array, &format, 16, 16));
    cudaChannelFormatDesc found = {};
    cudaExtent extent = {};
    unsigned flags;
    cudaArrayGetInfo(&found, &extent, &flags, array);
    printf(" is %d %d %d %d %d, %zux%zu, copies", found.x, found.y, found.z, found.w, found.f, extent.width, extent.height);
    for (const size_t width : {32, 64, 128})
      for (const size_t rows : {4, 16}) printf(" %d", cudaMemcpy2DToArray(array, 0, 0, a, 128, width, rows, cudaMemcpyDeviceToDevice));
    for (const size_t side : {4, 16, 32}) {
      const cudaMemcpy3DParms copy = {nullptr, {}, {a, 256, 256, 32}, array, {}, {}, {side, side, 1}, cudaMemcpyDeviceToDevice};
      printf(", box %d", cudaMemcpy3D(&copy));
    }
    printf("\n");
  }
}
