// Driver API: which side of a copy may be what memory, what pointers tell, and bad arrays and mappings.
// flags: -lcuda
#include <atomic>
#include <cstdio>
#include <cstring>
#include <cuda.h>
#include <thread>
#include <unistd.h>

const char *nameOf(CUresult result) {
  const char *name = "unknown";
  cuGetErrorName(result, &name);
  return name;
}
#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, nameOf(__VA_ARGS__))

int main() {
  cudaFree(nullptr);
  CUdeviceptr device, pooled, base;
  char *pinned, host[64] = {};
  size_t bytes;
  cuMemAlloc(&device, 4096);
  cuMemHostAlloc((void **)&pinned, 4096, 0);
  cuMemAllocAsync(&pooled, 1000, nullptr);
  SHOW(cuMemcpyHtoD((CUdeviceptr)pinned, host, 16));
  SHOW(cuMemcpyDtoD(device, (CUdeviceptr)pinned, 16));
  SHOW(cuMemcpyDtoH((void *)(device + 64), device, 16));
  SHOW(cuMemcpy((CUdeviceptr)host, (CUdeviceptr)(host + 32), 16));
  SHOW(cuMemcpyHtoD(device, nullptr, 16));
  SHOW(cuMemcpyHtoD(device, pinned + 4090, 16));
  SHOW(cuMemFree((CUdeviceptr)pinned + 8));
  SHOW(cuMemGetAddressRange(&base, &bytes, (CUdeviceptr)host));
  SHOW(cuMemAllocPitch(&base, &bytes, 100, 4, 2));
  SHOW(cuMemAllocPitch(&base, &bytes, 100, 4, 4));
  printf("pitch %zu\n", bytes);
  SHOW(cuMemHostRegister(pinned, 4096, 0));
  SHOW(cuMemHostUnregister(pinned));
  SHOW(cuMemsetD2D16(device, 7, 0, 2, 2));

  CUDA_MEMCPY2D rows = {};
  rows.srcMemoryType = CU_MEMORYTYPE_HOST;
  rows.srcHost = host;
  rows.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  rows.dstDevice = device;
  rows.WidthInBytes = 8;
  for (rows.Height = 1; rows.Height <= 2; rows.Height++) SHOW(cuMemcpy2D(&rows));
  rows.Height = 2;
  rows.srcPitch = rows.dstPitch = 16;
  rows.dstXInBytes = 12;
  SHOW(cuMemcpy2D(&rows));

  for (CUdeviceptr pointer : {device + 5, (CUdeviceptr)pinned + 5, pooled + 5, (CUdeviceptr)host}) {
    CUcontext context = (CUcontext)1;
    unsigned type = 9, managed = 9;
    int ordinal = 9;
    CUdeviceptr start = 0;
    size_t size = 0;
    CUmemoryPool pool = nullptr;
    CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_CONTEXT, CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
        CU_POINTER_ATTRIBUTE_IS_MANAGED, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
        CU_POINTER_ATTRIBUTE_RANGE_SIZE, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE};
    void *answers[] = {&context, &type, &managed, &ordinal, &start, &size, &pool};
    CUresult result = cuPointerGetAttributes(7, asked, answers, pointer);
    printf("%s: context %d, type %u, managed %u, device %d, starts 5 before %d, size %zu, pool %d\n", nameOf(result),
           context != nullptr, type, managed, ordinal, start + 5 == pointer, size, pool != nullptr);
  }
  void *hostPointer;
  SHOW(cuPointerGetAttribute(&hostPointer, CU_POINTER_ATTRIBUTE_HOST_POINTER, device));

  CUarray array, level;
  CUmipmappedArray mipmap;
  CUDA_ARRAY3D_DESCRIPTOR shape = {8, 4, 0, CU_AD_FORMAT_FLOAT, 3, 0};
  SHOW(cuArray3DCreate(&array, &shape));
  shape.NumChannels = 1;
  SHOW(cuArray3DCreate(&array, &shape));
  SHOW(cuMemcpyHtoA(array, 0, host, 32));
  SHOW(cuMemcpyHtoA(array, 0, host, 64));
  SHOW(cuMemcpyHtoA(array, 2, host, 4));
  SHOW(cuMemcpyHtoA(array, 0, host, 6));
  SHOW(cuMipmappedArrayCreate(&mipmap, &shape, 4));
  SHOW(cuMipmappedArrayGetLevel(&level, mipmap, 4));
  SHOW(cuMipmappedArrayGetLevel(&level, mipmap, 3));
  cuArray3DGetDescriptor(&shape, level);
  printf("last level %zu %zu %zu\n", shape.Width, shape.Height, shape.Depth);

  const size_t granule = 2 << 20;
  CUmemAllocationProp properties = {CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  CUmemGenericAllocationHandle chunk;
  SHOW(cuMemAddressReserve(&base, 4096, 0, 0, 0));
  cuMemAddressReserve(&base, 4 * granule, 0, 0, 0);
  cuMemCreate(&chunk, 2 * granule, &properties, 0);
  SHOW(cuMemMap(base, granule, granule, chunk, 0));
  SHOW(cuMemMap(base, granule, 0, chunk, 0));
  SHOW(cuMemMap(base + 2 * granule, 2 * granule, 0, chunk, 0));
  SHOW(cuMemFree(base + 2 * granule));
  SHOW(cuMemUnmap(base + 2 * granule, granule));
  SHOW(cuMemAddressFree(base, 4 * granule));
  SHOW(cuMemUnmap(base + 2 * granule, 2 * granule));
  int descriptor;
  SHOW(cuMemExportToShareableHandle(&descriptor, chunk, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0));
}
