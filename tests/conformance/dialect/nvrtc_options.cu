// NVRTC's forms of -D, its NV_IF_TARGET, and the options that change what it declares.
// flags: -lnvrtc
// expected: derived from a run of NVRTC 13.0, which needs no GPU
#include <nvrtc.h>
#include <cstdio>
#include <vector>

void compile(const char *what, const char *source, std::vector<const char *> options = {}) {
  nvrtcProgram program;
  nvrtcCreateProgram(&program, source, "a.cu", 0, nullptr, nullptr);
  printf("%s: %s\n", what, nvrtcGetErrorString(nvrtcCompileProgram(program, options.size(), options.data())));
  nvrtcDestroyProgram(&program);
}

int main() {
  compile("commas", "constexpr int a[] = {A}, b[] = {B}; static_assert(a[2] + b[1] + F(1, 2) + C + sizeof S == 59);",
          {"-DA=1,2,3", "--define-macro=B=4, 5", "-DF(x,y)=x + y", "-D C=','", "-DS=\"a,b\""});
  compile("targets", "__global__ void k() { NV_IF_ELSE_TARGET(NV_PROVIDES_SM_80, (wrong;), (;)) NV_IF_TARGET(NV_IS_HOST, (wrong;)) }");
  compile("its own types", "typedef long long int64_t; struct FILE {}; constexpr float INFINITY = 1, M_PI = 3;");
  compile("its own move", "namespace std { template <class T> __device__ int move(T &&) { return 1; } }", {"--builtin-move-forward=false"});
  const char *wide = "#ifndef __CUDACC_RTC_INT128__\n#error\n#endif";
  compile("wide integers", wide, {"--device-int128"});
  compile("no wide integers", wide);
  compile("classes by default", "struct A { A() {} int f() { return threadIdx.x; } }; __global__ void k(int *p) { *p = A().f(); }", {"-default-device"});
}
