// What programs find by name: a module's static variables, and the launches of CUDA 3.
// flags: -lnvrtc -lcuda
// expected: derived from the documentation
#include <cuda.h>
#include <nvrtc.h>
#include <string>
#include "../support.h"

const char *source = R"(
static __constant__ int factor;
static __device__ int sum;
extern "C" __global__ void add(int whole, float part) { atomicAdd(&sum, factor * int(whole + part)); }
)";

const char *oldPtx = R"(.version 1.4
.target sm_10, map_f64_to_f32
.entry old() { .reg .f32 %f; mad.f32 %f, %f, %f, %f; exit; })";

template <class... Arguments> CUresult call(const char *name, Arguments... arguments) {
  void *function = nullptr;
  CHECK(cuGetProcAddress(name, &function, 12000, 0, nullptr));
  return reinterpret_cast<CUresult (*)(Arguments...)>(function)(arguments...);
}

int main() {
  nvrtcProgram program;
  size_t bytes;
  CHECK(nvrtcCreateProgram(&program, source, "add.cu", 0, nullptr, nullptr));
  CHECK(nvrtcCompileProgram(program, 0, nullptr) || nvrtcGetPTXSize(program, &bytes));
  std::string ptx(bytes, 0);
  CHECK(nvrtcGetPTX(program, ptx.data()));

  CUcontext context, attached;
  CUmodule module;
  CUfunction add;
  CUdeviceptr factor, sum;
  CHECK(cuInit(0) || cuCtxCreate(&context, nullptr, 0, 0));
  CHECK(call("cuCtxAttach", &attached, 0u) || call("cuCtxDetach", attached));
  CHECK(cuModuleLoadData(&module, ptx.data()) || cuModuleGetFunction(&add, module, "add"));
  CHECK(cuModuleGetGlobal(&factor, nullptr, module, "factor") || cuModuleGetGlobal(&sum, nullptr, module, "sum"));
  int value = 100;
  CHECK(cuMemcpyHtoD(factor, &value, sizeof value));
  CHECK(call("cuFuncSetBlockShape", add, 2, 3, 1) || call("cuParamSetSize", add, 8u));
  CHECK(call("cuParamSeti", add, 0, 4u) || call("cuParamSetf", add, 4, 3.f));
  CHECK(call("cuLaunchGrid", add, 5, 2) || call("cuLaunch", add) || cuMemcpyDtoH(&value, sum, sizeof value));
  printf("sum %d\n", value);

  printf("old PTX gives %d\n", cuModuleLoadData(&module, oldPtx));

  CUtexref texture;
  CUfilter_mode filter;
  CHECK(call("cuTexRefCreate", &texture) || cuTexRefSetFilterMode(texture, CU_TR_FILTER_MODE_LINEAR));
  CHECK(call("cuTexRefGetFilterMode", &filter, texture) || call("cuTexRefDestroy", texture));
  printf("filter %d\n", filter);

  CUmemAllocationProp asked = {CU_MEM_ALLOCATION_TYPE_PINNED, {}, {CU_MEM_LOCATION_TYPE_DEVICE, 0}}, given;
  asked.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_GENERIC;
  CUmemGenericAllocationHandle memory;
  CHECK(cuMemCreate(&memory, 2 << 20, &asked, 0) || cuMemGetAllocationPropertiesFromHandle(&given, memory));
  printf("compression %d\n", given.allocFlags.compressionType);
}
