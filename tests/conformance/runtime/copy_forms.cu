// The rarer forms of copy: runs that wrap in an array, single rows, peers on one device, and batches.
#include <cstdio>
#include <cstring>

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(__VA_ARGS__))

const cudaMemcpyKind in = cudaMemcpyHostToDevice, out = cudaMemcpyDeviceToHost;
const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJ";

cudaArray_t dots(size_t width, size_t height) {
  cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar2>();
  cudaArray_t array;
  cudaMallocArray(&array, &format, width, height);
  char blank[64];
  memset(blank, '.', sizeof blank);
  cudaMemcpyToArray(array, 0, 0, blank, 2 * width * (height ? height : 1), in);
  return array;
}

void print(cudaArray_t array, size_t bytes) {
  char text[64] = {};
  cudaMemcpyFromArray(text, array, 0, 0, bytes, out);
  puts(text);
}

void print(const char *device, size_t bytes) {
  char text[64] = {};
  cudaMemcpy(text, device, bytes, out);
  puts(text);
}

void runs() {
  cudaArray_t wide = dots(4, 4), narrow = dots(3, 5), line = dots(10, 0);
  SHOW(cudaMemcpyToArray(wide, 6, 0, letters, 22, in));
  print(wide, 32);
  SHOW(cudaMemcpyArrayToArray(narrow, 2, 1, wide, 4, 1, 14));
  print(narrow, 30);
  SHOW(cudaMemcpyToArrayAsync(line, 4, 0, letters, 6, in));
  print(line, 20);
  SHOW(cudaMemcpyToArray(wide, 6, 3, letters, 4, in));
  SHOW(cudaMemcpyToArray(wide, 0, 0, letters, 4, out));
  SHOW(cudaMemcpy2DToArray(wide, 0, 0, letters, 4, 4, 1, out));
  SHOW(cudaMemcpy2DToArray(wide, 0, 0, letters, 2, 4, 2, in));
  SHOW(cudaMemcpy2DToArray(wide, 1, 0, letters, 4, 4, 1, in));
  SHOW(cudaMemcpy2DToArray(nullptr, 0, 0, letters, 4, 4, 1, in));
}

void rows(char *memory) {
  SHOW(cudaMemcpy2D(memory, 0, letters, 0, 5, 1, in));
  SHOW(cudaMemcpy2D(memory + 8, 7, letters, 3, 3, 3, cudaMemcpyDefault));
  SHOW(cudaMemset2D(memory + 30, 1, '#', 2, 1));
  print(memory, 32);
  char host[9] = "........";
  SHOW(cudaMemcpy2D(host, 4, letters, 9, 2, 2, cudaMemcpyHostToHost));
  puts(host);
  SHOW(cudaMemset3D(make_cudaPitchedPtr(memory, 4, 4, 2), '+', make_cudaExtent(1, 3, 2)));
  SHOW(cudaMemcpy(memory, letters, 0, (cudaMemcpyKind)9));
  SHOW(cudaMemcpy(memory + 32, memory, 8, in));
  SHOW(cudaMemcpy(memory + 32, memory, 8, out));
  SHOW(cudaMemcpy(memory + 32, letters, 8, cudaMemcpyHostToHost));
}

void peers(char *memory) {
  SHOW(cudaMemcpyPeer(memory + 16, 0, memory, 0, 4));
  SHOW(cudaMemcpyPeer(memory + 16, 0, memory, 99, 4));
  cudaMemcpy3DPeerParms box = {};
  box.srcPtr = make_cudaPitchedPtr(memory, 2, 2, 2);
  box.dstPtr = make_cudaPitchedPtr(memory + 24, 4, 4, 2);
  box.extent = make_cudaExtent(2, 2, 1);
  SHOW(cudaMemcpy3DPeer(&box));
  print(memory, 32);
}

void batches(char *memory) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  void *to[] = {memory, memory + 10};
  const void *from[] = {letters + 26, letters + 30};
  size_t sizes[] = {2, 3}, first = 0;
  cudaMemcpyAttributes attributes = {};
  attributes.srcAccessOrder = cudaMemcpySrcAccessOrderDuringApiCall;
  SHOW(cudaMemcpyBatchAsync(to, from, sizes, 2, &attributes, &first, 1, stream));
  print(memory, 16);

  cudaArray_t array = dots(4, 3);
  cudaMemcpy3DBatchOp copy = {};
  copy.src.type = cudaMemcpyOperandTypePointer;
  copy.src.op.ptr.ptr = memory;
  copy.src.op.ptr.rowLength = 5;
  copy.dst.type = cudaMemcpyOperandTypeArray;
  copy.dst.op.array = {array, {1, 1, 0}};
  copy.extent = make_cudaExtent(2, 2, 1);
  copy.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  SHOW(cudaMemcpy3DBatchAsync(1, &copy, 0, stream));
  SHOW(cudaMemcpy3DBatchAsync(1, &copy, 1, stream));
  print(array, 24);
}

int main() {
  char *memory;
  cudaMalloc(&memory, 64);
  cudaMemset(memory, '.', 64);
  runs();
  rows(memory);
  peers(memory);
  batches(memory);
}
