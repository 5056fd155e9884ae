// Driver API: a pool and a chunk of virtual memory, shared with a child process through file descriptors.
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

#include <sys/socket.h>
#include <sys/wait.h>

const size_t GRANULE = 2 << 20;

struct Message {
  CUmemPoolPtrExportData pointer;
  int descriptors[2];
};

void transfer(int socket, Message &message, bool sends) {
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof message.descriptors)] = {};
  iovec data = {&message.pointer, sizeof message.pointer};
  msghdr header = {nullptr, 0, &data, 1, control, sizeof control};
  cmsghdr *rights = CMSG_FIRSTHDR(&header);
  *rights = {CMSG_LEN(sizeof message.descriptors), SOL_SOCKET, SCM_RIGHTS};
  memcpy(CMSG_DATA(rights), message.descriptors, sizeof message.descriptors);
  sends ? sendmsg(socket, &header, 0) : recvmsg(socket, &header, 0);
  memcpy(message.descriptors, CMSG_DATA(rights), sizeof message.descriptors);
}

CUdeviceptr mapped(CUmemGenericAllocationHandle chunk) {
  CUdeviceptr base;
  CUmemAccessDesc access = {{CU_MEM_LOCATION_TYPE_DEVICE, 0}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  cuMemAddressReserve(&base, GRANULE, 0, 0, 0);
  cuMemMap(base, GRANULE, 0, chunk, 0);
  cuMemSetAccess(base, GRANULE, &access, 1);
  return base;
}

__global__ void append(int *first, int *second, int digit) {
  *first = *first * 10 + digit;
  *second = *second * 10 + digit;
  printf("%d %d\n", *first, *second);
}

void appendToBoth(CUdeviceptr first, CUdeviceptr second, int digit) {
  append<<<1, 1>>>((int *)first, (int *)second, digit);
  cudaDeviceSynchronize();
  fflush(stdout);
}

int main() {
  const CUmemAllocationHandleType type = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
  int ends[2];
  socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
  const bool isChild = fork() == 0;
  close(ends[isChild]);
  cudaFree(nullptr);
  Message message = {};
  CUmemoryPool pool;
  CUmemGenericAllocationHandle chunk;
  CUdeviceptr pooled, refused;
  if (isChild) {
    transfer(ends[0], message, false);
    SHOW(cuMemPoolImportFromShareableHandle(&pool, (void *)(size_t)message.descriptors[0], type, 0));
    SHOW(cuMemPoolImportPointer(&pooled, pool, &message.pointer));
    SHOW(cuMemAllocFromPoolAsync(&refused, 4, pool, nullptr));
    SHOW(cuMemImportFromShareableHandle(&chunk, (void *)(size_t)message.descriptors[1], type));
    appendToBoth(pooled, mapped(chunk), 4);
    SHOW(cuMemFreeAsync(pooled, nullptr));
    return cudaDeviceSynchronize();
  }
  CUmemPoolProps poolProperties = {CU_MEM_ALLOCATION_TYPE_PINNED, type, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  CUmemAllocationProp properties = {CU_MEM_ALLOCATION_TYPE_PINNED, type, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  cuMemPoolCreate(&pool, &poolProperties);
  cuMemAllocFromPoolAsync(&pooled, 4, pool, nullptr);
  cuMemCreate(&chunk, GRANULE, &properties, 0);
  const CUdeviceptr base = mapped(chunk);
  cuMemsetD32(pooled, 1, 1);
  cuMemsetD32(base, 2, 1);
  SHOW(cuMemPoolExportToShareableHandle(&message.descriptors[0], pool, type, 0));
  SHOW(cuMemPoolExportPointer(&message.pointer, pooled));
  SHOW(cuMemExportToShareableHandle(&message.descriptors[1], chunk, type, 0));
  appendToBoth(pooled, base, 3);
  transfer(ends[1], message, true);
  wait(nullptr);
  appendToBoth(pooled, base, 5);
}
