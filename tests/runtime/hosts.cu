// Things that programs do around their use of CUDA. The first argument picks one.
#include <cfenv>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <dlfcn.h>
#include <malloc.h>
#include <map>
#include <string>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

__managed__ int managedTotal = 7;

template <class T> __global__ void divide(T *result, T a, T b) { *result = a / b; }
__global__ void addToManaged() { managedTotal += 10; }
__global__ void spin(volatile int *stop) {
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

void repeatWork() {
  int *cell;
  cudaMalloc(&cell, sizeof(int));
  const auto heapAfterRounds = [&](int rounds) {
    for (int round = 0; round < rounds; ++round) {
      void *memory;
      cudaEvent_t event;
      cudaMalloc(&memory, 1 + round % 5000);
      cudaEventCreate(&event);
      divide<<<1, 1>>>(cell, round, 3);
      cudaEventRecord(event);
      cudaEventDestroy(event);
      cudaFree(memory);
    }
    return mallinfo2().uordblks;
  };
  const size_t before = heapAfterRounds(1000);
  const int rounds = atoi(argument);
  printf("less than a byte a round %d\n", heapAfterRounds(rounds) < before + rounds);
  show("last", cudaGetLastError());
}

const std::map<std::string, void (*)()> kScenes = {
    {"compute", [] { printf("main %d\n", quotient(8, 2)); }},
    {"unchecked", failLaunch},
    {"checked", [] { failLaunch(), cudaPeekAtLastError(); }},
    {"checked-elsewhere", [] { std::thread(failLaunch).join(), cudaGetLastError(); }},
    {"refused", [] { show("export table", cudaGetExportTable(nullptr, nullptr)); }},
    {"fork-before", forkBeforeStart},
    {"fork-after", forkAfterStart},
    {"exit", exitWhileRunning},
    {"plugin", reopenPlugin},
    {"signal", ownSignalHandler},
    {"children", ownChildren},
    {"rounding", ownRounding},
    {"repeat", repeatWork},
};

int main(int, char **arguments) {
  argument = arguments[2];
  kScenes.at(arguments[1])();
}
