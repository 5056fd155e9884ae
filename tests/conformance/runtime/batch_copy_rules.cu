// What batches of copies accept, and which calls a capture refuses.
#include "graphs.h"

char *a, *b, pageable[256];

cudaError_t batch(cudaStream_t stream, std::vector<cudaMemcpyAttributes> how, std::vector<size_t> starts, size_t secondSize = 8, void *secondSource = b + 8) {
  void *to[] = {a, a + 8}, *from[] = {b, secondSource};
  size_t sizes[] = {8, secondSize};
  return cudaMemcpyBatchAsync(to, from, sizes, 2, how.data(), starts.data(), how.size(), stream);
}

cudaError_t boxes(cudaStream_t stream, size_t secondWidth = 8, unsigned flags = 0) {
  cudaMemcpy3DBatchOp copies[2] = {};
  for (int i = 0; i < 2; ++i) {
    copies[i].src.type = copies[i].dst.type = cudaMemcpyOperandTypePointer;
    copies[i].src.op.ptr.ptr = b + 8 * i, copies[i].dst.op.ptr.ptr = a + 8 * i;
    copies[i].extent = {i ? secondWidth : 8, 1, 1}, copies[i].srcAccessOrder = cudaMemcpySrcAccessOrderStream, copies[i].flags = flags;
  }
  return cudaMemcpy3DBatchAsync(2, copies, 0, stream);
}

void show(const char *what, cudaError_t error) {
  char first = 0;
  cudaDeviceSynchronize();
  cudaMemcpy(&first, a, 1, cudaMemcpyDeviceToHost);
  printf("%s: %s, %s\n", what, cudaGetErrorName(error), first ? "copied" : "not copied");
  cudaMemset(a, 0, 16), cudaDeviceSynchronize();
}

template <class Call> void captured(const char *what, Call call) {
  cudaStream_t stream;
  cudaGraph_t graph = nullptr;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  const cudaError_t error = call(stream), end = cudaStreamEndCapture(stream, &graph);
  printf("capturing %s: %s, then %s with %zu nodes\n", what, cudaGetErrorName(error), cudaGetErrorName(end), graph ? nodesOf(graph).size() : 0);
}
#define CAPTURED(...) captured(#__VA_ARGS__, [&](cudaStream_t s) { return __VA_ARGS__; })

int main() {
  cudaMalloc(&a, 256), cudaMalloc(&b, 256), cudaMemset(a, 0, 256), cudaMemset(b, 1, 256), cudaDeviceSynchronize();
  cudaStream_t s;
  cudaStreamCreate(&s);
  const cudaMemcpyAttributes ordered = {cudaMemcpySrcAccessOrderStream}, any = {cudaMemcpySrcAccessOrderAny};
  show("two kinds", batch(s, {ordered, any}, {0, 1}));
  show("starting late", batch(s, {ordered}, {1}));
  show("the same start twice", batch(s, {ordered, any}, {0, 0}));
  show("a start beyond the end", batch(s, {ordered, any}, {0, 2}));
  show("an unknown order", batch(s, {{cudaMemcpySrcAccessOrder(4)}}, {0}));
  show("an unknown flag", batch(s, {{cudaMemcpySrcAccessOrderStream, {}, {}, 8}}, {0}));
  show("an empty copy", batch(s, {ordered}, {0}, 0));
  show("a null source", batch(s, {ordered}, {0}, 8, nullptr));
  show("an overrun", batch(s, {ordered}, {0}, 4096));
  show("a pageable source", batch(s, {ordered}, {0}, 8, pageable));
  show("the legacy stream", batch(0, {ordered}, {0}));
  show("the thread's stream", batch(cudaStreamPerThread, {ordered}, {0}));
  show("boxes", boxes(s));
  show("an empty box", boxes(s, 0));
  show("a box that overruns", boxes(s, 4096));
  show("boxes with an unknown flag", boxes(s, 8, 8));

  void *memory, *pinned;
  size_t size;
  int number;
  unsigned flags;
  unsigned long long id;
  cudaStream_t other;
  cudaEvent_t event;
  cudaStreamAttrValue value = {};
  cudaMemPool_t pool;
  cudaMallocHost(&pinned, 64), cudaDeviceGetDefaultMemPool(&pool, 0);
  CAPTURED(boxes(s));
  CAPTURED(batch(s, {ordered}, {1}));
  CAPTURED(batch(cudaStreamPerThread, {ordered}, {0}));
  CAPTURED(cudaMemcpyPeerAsync(a, 0, b, 0, 8, s));
  CAPTURED(cudaMemcpyAsync(pageable, a, 8, cudaMemcpyDefault, s));
  CAPTURED(cudaMemcpyAsync(pageable, pageable + 8, 8, cudaMemcpyHostToHost, s));
  CAPTURED(cudaMemcpyAsync(a, b, 0, cudaMemcpyDefault, s));
  CAPTURED(cudaMemsetAsync(a, 0, 0, s));
  CAPTURED(cudaMemset3DAsync({a, 16, 16, 4}, 0, {8, 2, 2}, s));
  CAPTURED(cudaMemset(a, 0, 8));
  CAPTURED(cudaStreamGetPriority(s, &number));
  CAPTURED(cudaStreamGetFlags(s, &flags));
  CAPTURED(cudaStreamGetId(s, &id));
  CAPTURED(cudaStreamGetDevice(s, &number));
  CAPTURED(cudaStreamGetAttribute(s, cudaStreamAttributePriority, &value));
  CAPTURED(cudaStreamSetAttribute(s, cudaStreamAttributeAccessPolicyWindow, &(value = {})));
  CAPTURED(cudaStreamCreate(&other));
  CAPTURED(cudaEventCreate(&event));
  CAPTURED(cudaMemGetInfo(&size, &size));
  CAPTURED(cudaMallocHost(&memory, 64));
  CAPTURED(cudaFreeHost(pinned));
  CAPTURED(cudaFree(nullptr));
  CAPTURED(cudaMemPoolTrimTo(pool, 0));
  CAPTURED(cudaDeviceGraphMemTrim(0));
  CAPTURED(cudaDeviceSetLimit(cudaLimitStackSize, 2048));
  CAPTURED(cudaCtxResetPersistingL2Cache());
}
