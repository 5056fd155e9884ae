// Things that programs do around their use of CUDA. The first argument picks one.
#include <cfenv>
#include <cooperative_groups.h>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <dlfcn.h>
#include <filesystem>
#include <fstream>
#include <malloc.h>
#include <map>
#include <string>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <utility>

__managed__ int managedTotal = 7;

template <class T> __global__ void divide(T *result, T a, T b) { *result = a / b; }
__global__ void addToManaged() { managedTotal += 10; }
__global__ void spin(volatile int *stop, volatile int *started = nullptr) {
  if (started) *started = 1;
  while (!*stop) {
  }
}

const char *argument;

template <class T> T quotient(T a, T b) {
  T *cell, result = -1;
  cudaMalloc(&cell, sizeof(T));
  divide<<<1, 1>>>(cell, a, b);
  cudaMemcpy(&result, cell, sizeof(T), cudaMemcpyDeviceToHost);
  cudaFree(cell);
  return result;
}

void show(const char *label, cudaError_t status) {
  printf("%s: %s\n", label, cudaGetErrorName(status));
}

void failLaunch() { divide<<<dim3(2, 3), 2048>>>((int *)nullptr, 1, 1); }

void fault() { divide<<<1, 1>>>((int *)nullptr, 1, 1); }

__global__ void meet() { cooperative_groups::this_grid().sync(); }

// All of its values are live between the loads and the stores.
template <int kCount> __device__ __forceinline__ void reverse(volatile float *values) {
  float held[kCount];
#pragma unroll
  for (int i = 0; i < kCount; ++i) held[i] = values[i];
#pragma unroll
  for (int i = 0; i < kCount; ++i) values[i] = held[kCount - 1 - i];
}
__global__ void crowded(float *values) { reverse<100>(values); }
__global__ void __launch_bounds__(1024) bounded(float *values) { reverse<100>(values); }

void useRegisters() {
  float *values;
  cudaMalloc(&values, 400);
  bounded<<<1, 1024>>>(values);
  for (int launch = 0; launch < 2; ++launch) crowded<<<1, atoi(argument)>>>(values);
  cudaDeviceSynchronize();
}

// Nothing is written, so the machine would grant all of these.
void overcommit() {
  size_t free, total;
  void *memory;
  cudaMemGetInfo(&free, &total);
  printf("%zu\n", free);
  show("two thirds", cudaMalloc(&memory, free / 3 * 2));
  show("again", cudaMalloc(&memory, free / 3 * 2));
  show("pinned", cudaMallocHost(&memory, free / 3 * 2));
  show("managed", cudaMallocManaged(&memory, free / 3 * 2));
}

template <class Work> void inChild(Work work) {
  fflush(stdout);
  if (fork() == 0) {
    work();
    exit(0);
  }
  int status;
  wait(&status);
  printf("child status %d\n", status);
}

struct Early {
  const bool wanted = getenv("USE_STATICS");
  Early() {
    if (wanted) printf("constructor %d\n", quotient(6, 3));
  }
  ~Early() {
    if (wanted) printf("destructor %d\n", quotient(9, 3));
  }
} early;

void forkBeforeStart() {
  for (int round = 0; round < 2; ++round)
    inChild([] {
      addToManaged<<<1, 1>>>();
      cudaDeviceSynchronize();
      printf("total %d\n", managedTotal);
    });
}

void forkAfterStart() {
  quotient(1, 1);
  inChild([] { show("child", cudaDeviceSynchronize()); });
  printf("parent %d\n", quotient(8, 2));
}

void exitWhileRunning() {
  int *stop;
  cudaMallocHost(&stop, sizeof(int));
  *stop = 1;
  spin<<<64, 32>>>(stop);
  cudaDeviceSynchronize();
  *stop = 0;
  for (int round = 0; round < 3; ++round) spin<<<64, 32>>>(stop);
  usleep(20000);
  show("running", cudaStreamQuery(0));
}

void reopenPlugin() {
  for (int round = 0; round < 3; ++round) {
    void *plugin = dlopen(argument, RTLD_NOW);
    const auto countCall = (int (*)())dlsym(plugin, "countCall");
    const int first = countCall();
    printf("plugin %d %d, program %d\n", first, countCall(), quotient(8, 2));
    dlclose(plugin);
  }
}

void ownSignalHandler() {
  static sigjmp_buf escape;
  signal(SIGSEGV, [](int) { siglongjmp(escape, 1); });
  printf("kernel %d\n", quotient(8, 2));
  static volatile int *volatile nowhere = nullptr;
  if (sigsetjmp(escape, 1) == 0) *nowhere = 1;
  puts("the program's handler ran");
  divide<<<1, 1>>>((int *)nullptr, 1, 1);
  show("fault", cudaDeviceSynchronize());
}

// As servers do, which take their signals with sigwait.
void blockedSignals() {
  sigset_t signals;
  sigfillset(&signals);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  setenv("CUDA_LAUNCH_BLOCKING", "1", true); // So that this thread runs the kernel.
  divide<<<1, 1>>>((int *)nullptr, 1, 1);
  show("fault", cudaDeviceSynchronize());
  pthread_sigmask(SIG_BLOCK, nullptr, &signals);
  printf("still blocked %d\n", sigismember(&signals, SIGSEGV));
}

// A profiler's timer interrupts every system call that it can.
void ownTimer() {
  struct sigaction action{};
  action.sa_handler = [](int) {};
  sigaction(SIGALRM, &action, nullptr);
  ualarm(200, 200);
  const int result = quotient(8, 2);
  ualarm(0, 0);
  printf("kernel %d\n", result);
}

void spinForEver() {
  int *stop;
  cudaMallocHost(&stop, 2 * sizeof(int));
  stop[0] = stop[1] = 0;
  spin<<<64, 32>>>(stop, stop + 1);
  while (!((volatile int *)stop)[1]) usleep(1000);
  puts("running");
  fflush(stdout);
  cudaDeviceSynchronize();
}

template <int N> __global__ void storeNumber(int *result) { *result = N; }
template <int... N> void manyKernels(std::integer_sequence<int, N...>) {
  int *cell, right = 0;
  cudaMallocManaged(&cell, sizeof(int));
  int number = 0;
  for (const auto kernel : {storeNumber<N>...}) {
    kernel<<<1, 1>>>(cell);
    right += cudaDeviceSynchronize() == cudaSuccess && *cell == number++;
  }
  printf("%d right\n", right);
}

void computeAroundPause() {
  printf("before %d\n", quotient(8, 2));
  fflush(stdout);
  getchar();
  printf("after %g\n", quotient(1.0, 4.0));
}

void describeDevice() {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  printf("%d multiprocessors, %zu MiB\n", device.multiProcessorCount, device.totalGlobalMem >> 20);
}

void ownChildren() {
  static volatile sig_atomic_t ended = 0;
  signal(SIGCHLD, [](int) { ended = 1; });
  const int result = quotient(8, 2);
  printf("kernel %d, a child ended %d, wait gives %d\n", result, ended, wait(nullptr));
}

void ownRounding() {
  fesetround(FE_DOWNWARD);
  const float third = quotient(1.0f, 3.0f);
  printf("%a, mode kept %d\n", third, fegetround() == FE_DOWNWARD);
}

struct Holdings {
  static size_t entriesOf(const char *folder) {
    return std::distance(std::filesystem::directory_iterator(folder), {});
  }
  static size_t mappedBytes() {
    size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    return pages * getpagesize();
  }

  size_t heap = mallinfo2().uordblks, mapped = mappedBytes(), files = entriesOf("/proc/self/fd");
};

void repeatWork() {
  int *cell;
  cudaMalloc(&cell, sizeof(int));
  const auto afterRounds = [&](int rounds) {
    for (int round = 0; round < rounds; ++round) {
      void *memory;
      cudaEvent_t event;
      cudaStream_t stream;
      const size_t bytes = round % 101 ? 1 + round % 5000 : 3 << 20;
      round % 7 ? cudaMalloc(&memory, bytes) : cudaMallocManaged(&memory, bytes);
      cudaEventCreate(&event);
      cudaStreamCreate(&stream);
      divide<<<1, 1, 0, stream>>>(cell, round, 3);
      cudaEventRecord(event, stream);
      cudaEventDestroy(event);
      cudaStreamDestroy(stream);
      cudaFree(memory);
    }
    return Holdings();
  };
  const int rounds = atoi(argument);
  const Holdings before = afterRounds(1000), after = afterRounds(rounds);
  printf("heap %zd, mapped %zd, files %zd\n", after.heap - before.heap,
         after.mapped - before.mapped, after.files - before.files);
  show("last", cudaGetLastError());
}

const std::map<std::string, void (*)()> kScenes = {
    {"compute", [] { printf("main %d\n", quotient(8, 2)); }},
    {"unchecked", failLaunch},
    {"checked", [] { failLaunch(), cudaPeekAtLastError(); }},
    {"checked-elsewhere", [] { std::thread(failLaunch).join(), cudaGetLastError(); }},
    {"unread-fault", [] { fault(), cudaDeviceSynchronize(); }},
    {"read-fault", [] { fault(), show("fault", cudaDeviceSynchronize()); }},
    {"last-fault", [] { fault(), cudaDeviceSynchronize(), cudaGetLastError(); }},
    {"grid-sync", [] { meet<<<2, 32>>>(), show("meeting", cudaDeviceSynchronize()); }},
    {"registers", useRegisters},
    {"overcommit", overcommit},
    {"refused", [] { show("export table", cudaGetExportTable(nullptr, nullptr)); }},
    {"fork-before", forkBeforeStart},
    {"fork-after", forkAfterStart},
    {"exit", exitWhileRunning},
    {"plugin", reopenPlugin},
    {"signal", ownSignalHandler},
    {"blocked", blockedSignals},
    {"timer", ownTimer},
    {"endless", spinForEver},
    {"many", [] { manyKernels(std::make_integer_sequence<int, 24>()); }},
    {"describe", describeDevice},
    {"pause", computeAroundPause},
    {"children", ownChildren},
    {"rounding", ownRounding},
    {"repeat", repeatWork},
};

int main(int, char **arguments) {
  argument = arguments[2];
  kScenes.at(arguments[1])();
}
