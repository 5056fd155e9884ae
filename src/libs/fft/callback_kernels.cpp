// The part of libcufft_static.a that is linked into a program which sets a callback.
#include "abi/module_image.h"
#include "libs/fft/callbacks.h"

#include <cuda_runtime_api.h>
#include <cufft.h>

#include <cstdlib>
#include <cstring>

// The runtime's calls for the compiler.
extern "C" {
void *__cudaRegisterFatBinary(const void *wrapper);
void __cudaUnregisterFatBinary(void *source);
int __cudaRegisterFunction(void *source, const void *stub, char *, const char *name, int, void *,
                           void *, void *, void *, int *);
}

namespace cuweft::libs::fft {
namespace {

// Each thread takes one element. The offsets are those of CallbackArguments.
#define KERNEL(name, bytes, call)                                                                  \
  ".visible .entry " name "(.param .align 8 .b8 arguments[104]) {\n"                               \
  ".reg .pred %isPast; .reg .b32 %block, %width, %thread, %f<2>; .reg .b64 %d<2>;\n"               \
  ".reg .b64 %index, %limit, %part, %offset, %packed, %function, %word;\n"                         \
  "mov.u32 %block, %ctaid.x; mov.u32 %width, %ntid.x; mov.u32 %thread, %tid.x;\n"                  \
  "cvt.u64.u32 %index, %thread; mad.wide.u32 %index, %block, %width, %index;\n"                    \
  "ld.param.u64 %limit, [arguments+32]; setp.ge.u64 %isPast, %index, %limit; @%isPast ret;\n"      \
  "ld.param.u64 %packed, [arguments+24]; mad.lo.u64 %packed, %index, " bytes ", %packed;\n"        \
  "mov.u64 %offset, 0;\n" AXIS("40", "48") AXIS("56", "64") AXIS("72", "80")                       \
      AXIS("88",                                                                                   \
           "96") "ld.param.u64 %function, [arguments];\n"                                          \
                 "{ .param .b64 data; .param .b64 offset; .param .b64 info; .param .b64 shared;\n" \
                 "ld.param.u64 %word, [arguments+16]; st.param.b64 [data], %word; st.param.b64 "   \
                 "[offset], %offset;\n"                                                            \
                 "ld.param.u64 %word, [arguments+8]; st.param.b64 [info], %word; st.param.b64 "    \
                 "[shared], 0;\n" call "}\nret;\n}\n"

#define AXIS(size, step)                                                                           \
  "ld.param.u64 %limit, [arguments+" size "]; ld.param.u64 %word, [arguments+" step "];\n"         \
  "rem.u64 %part, %index, %limit; div.u64 %index, %index, %limit;\n"                               \
  "mad.lo.u64 %offset, %part, %word, %offset;\n"

// An element is declared as `before NAME after`, and moved as a `type` in `registers`.
#define LOAD(name, bytes, before, after, type, registers)                                          \
  KERNEL(name, bytes,                                                                              \
         ".param " before " element" after ";\n"                                                   \
         "form: .callprototype (.param " before " _" after ") _ (.param .b64 _, .param .b64 _, "   \
         ".param .b64 _, .param .b64 _);\n"                                                        \
         "call (element), %function, (data, offset, info, shared), form;\n"                        \
         "ld.param" type " " registers ", [element]; st.global" type " [%packed], " registers      \
         ";\n")

#define STORE(name, bytes, before, after, type, registers)                                         \
  KERNEL(name, bytes,                                                                              \
         ".param " before " element" after ";\n"                                                   \
         "ld.global" type " " registers ", [%packed]; st.param" type " [element], " registers      \
         ";\n"                                                                                     \
         "form: .callprototype _ (.param .b64 _, .param .b64 _, .param " before " _" after ", "    \
         ".param .b64 _, .param .b64 _);\n"                                                        \
         "call %function, (data, offset, element, info, shared), form;\n")

// In the order of cufftXtCallbackType.
#define FOR_EACH_ELEMENT(X, prefix)                                                                \
  X(prefix "C", "8", ".align 8 .b8", "[8]", ".v2.b32", "{%f0, %f1}")                               \
  X(prefix "Z", "16", ".align 16 .b8", "[16]", ".v2.b64", "{%d0, %d1}")                            \
  X(prefix "R", "4", ".b32", "", ".b32", "%f0")                                                    \
  X(prefix "D", "8", ".b64", "", ".b64", "%d0")
#define FOR_EACH_KERNEL(Load, Store)                                                               \
  FOR_EACH_ELEMENT(Load, "cufftCallbackLoad") FOR_EACH_ELEMENT(Store, "cufftCallbackStore")
#define NAME(name, ...) name,

#define PTX ".version 6.0\n.target sm_50\n.address_size 64\n" FOR_EACH_KERNEL(LOAD, STORE)

static_assert(sizeof(CallbackArguments) == 104);

// The address of each name also stands for its kernel.
const char *const kKernels[] = {FOR_EACH_KERNEL(NAME, NAME)};

struct Image {
  abi::ModuleImageHeader header = {{}, header.kVersion, header.kRelocatable, 1, sizeof PTX};
  char root = '\0', ptx[sizeof PTX] = PTX;
};

// As early as the program's own device code, which is linked at its first use.
[[gnu::constructor(101)]] void registerKernels() {
  static Image image;
  std::memcpy(image.header.magic, image.header.kMagic, sizeof image.header.magic);
  static const struct {
    int magic, version;
    const Image *image;
  } wrapper = {0, 0, &image};
  static void *const source = __cudaRegisterFatBinary(&wrapper);
  for (const char *const &name : kKernels)
    __cudaRegisterFunction(source, &name, nullptr, name, 0, nullptr, nullptr, nullptr, nullptr,
                           nullptr);
  std::atexit([] { __cudaUnregisterFatBinary(source); });
}

} // namespace
} // namespace cuweft::libs::fft

extern "C" cufftResult cufftXtSetCallback(cufftHandle plan, void **functions,
                                          cufftXtCallbackType type, void **infos) {
  if (unsigned(type) >= CUFFT_CB_UNDEFINED) return CUFFT_INVALID_TYPE;
  cudaFunction_t kernel = nullptr;
  if (cudaGetFuncBySymbol(&kernel, &cuweft::libs::fft::kKernels[type]) != cudaSuccess)
    return CUFFT_INTERNAL_ERROR;
  return cuweftFftSetCallback1(plan, functions, type, infos, kernel);
}
