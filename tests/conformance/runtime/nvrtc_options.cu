// NVRTC: sources with no standard library, default-device code, variables' names, and the cubin.
// flags: -lnvrtc -lcuda
// expected: derived from the documentation, not recorded
#include <cstdio>
#include <cuda.h>
#include <nvrtc.h>
#include <string>

const char *header = "typedef long long int64_t; int64_t twice(int64_t x) { return 2 * x; }";
const char *headerName = "own/types.h";
const char *source = R"(
#include <own/types.h>
namespace space { __constant__ int64_t base = BASE; }
template <class T> __global__ void add(T amount) {
  assert(amount > 0 && clock_t(clock()) != ptrdiff_t(-1));
  printf("%s:%d: %lld\n", __FILE__, __LINE__, twice(space::base) + amount);
}
)";

void run(const char *extra) {
  std::string type;
  nvrtcGetTypeName<unsigned short>(&type);
  const std::string kernelName = "add<" + type + ">";
  nvrtcProgram program;
  nvrtcCreateProgram(&program, source, "add.cu", 1, &header, &headerName);
  nvrtcAddNameExpression(program, kernelName.c_str());
  nvrtcAddNameExpression(program, "&space::base");
  const char *options[] = {"-arch=sm_90", "-default-device", "-D BASE=20", extra};
  printf("%s %s\n", extra, nvrtcGetErrorString(nvrtcCompileProgram(program, 4, options)));

  const char *kernel = "", *variable = "";
  nvrtcGetLoweredName(program, kernelName.c_str(), &kernel);
  nvrtcGetLoweredName(program, "&space::base", &variable);
  printf("%s %s\n", kernel, variable);

  size_t size;
  nvrtcGetCUBINSize(program, &size);
  std::string cubin(size, 0);
  nvrtcGetCUBIN(program, cubin.data());
  CUmodule module;
  CUfunction function;
  cuModuleLoadData(&module, cubin.data());
  cuModuleGetFunction(&function, module, kernel);
  unsigned short amount = 2;
  void *arguments[] = {&amount};
  cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr);
  cuCtxSynchronize();
  nvrtcDestroyProgram(&program);
}

int main() {
  cudaFree(nullptr);
  run("--use_fast_math");
  run("-rdc=true");
}
