// wgmma in each type, dense and sparse, narrow and wide: the layouts that descriptors select, and the bits of inexact sums.
// The kernels are written at run time. With ALL_FORMS=1 in the environment there are many more of them.
// flags: -lcuda
#include <cuda.h>
#include <string>
#include "../support.h"

using std::string;
using std::to_string;

struct Type {
  string name;
  int bits, exponentBits, fractionBits; // An integer has no exponent.
};
const Type f16{"f16", 16, 5, 10}, bf16{"bf16", 16, 8, 7}, tf32{"tf32", 32, 8, 23}, f32{"f32", 32, 8, 23};
const Type e4m3{"e4m3", 8, 4, 3}, e5m2{"e5m2", 8, 5, 2}, s8{"s8", 8}, u8{"u8", 8}, b1{"b1", 1}, s32{"s32", 32};

enum Flags {
  kFromRegisters = 1, kSparse = 2, kSecondSelector = 4, kTransposeA = 8, kTransposeB = 16,
  kNegateA = 32, kNegateB = 64, kSaturate = 128
};

struct Form {
  Type d, a, b;
  int columns, flags;

  int sums() const { return columns * d.bits / 64; }
  string name() const {
    const int depth = (flags & kSparse ? 512 : 256) / a.bits;
    return string("wgmma.mma_async") + (flags & kSparse ? ".sp" : "") + ".sync.aligned.m64n" + to_string(columns) + "k" +
           to_string(depth) + (flags & kSaturate ? ".satfinite." : ".") + d.name + "." + a.name + "." + b.name +
           (a.bits == 1 ? ".and.popc" : "");
  }
};

// One block's input. Each thread has a column of the registers.
struct Trial {
  unsigned tile[10240], a[4][128], metadata[128], sums[128][128];
  u64 descriptors[2];
  unsigned keepsSums, padding[3];
};
constexpr unsigned kStartOfB = 8192;

string kernelFor(const Form &form) {
  string sums, loads, stores;
  for (int i = 0; i < form.sums(); ++i) {
    const string sum = "d" + to_string(i);
    sums += (i ? ", " : "{") + sum;
    loads += "ld.global.b32 " + sum + ", [own+" + to_string(offsetof(Trial, sums) + 512 * i) + "];\n";
    stores += "st.global.b32 [out+" + to_string(512 * i) + "], " + sum + ";\n";
  }
  for (int i = 0; i < 5; ++i)
    loads += "ld.global.b32 a" + to_string(i) + ", [own+" + to_string(offsetof(Trial, a) + 512 * i) + "];\n";
  const auto has = [&](int flag) { return form.flags & flag; };
  string operands = sums + "}, " + (has(kFromRegisters) ? "{a0, a1, a2, a3}" : "ofA") + ", ofB";
  if (has(kSparse)) operands += has(kSecondSelector) ? ", a4, 1" : ", a4, 0";
  operands += ", p";
  if (form.a.exponentBits) operands += string(has(kNegateA) ? ", -1" : ", 1") + (has(kNegateB) ? ", -1" : ", 1");
  if (form.a.bits == 16 && !has(kFromRegisters)) operands += has(kTransposeA) ? ", 1" : ", 0";
  if (form.a.bits == 16) operands += has(kTransposeB) ? ", 1" : ", 0";
  return ".version 8.4\n.target sm_90a\n.address_size 64\n"
         ".visible .entry multiply(.param .u64 trials, .param .u64 results) {\n"
         ".shared .align 1024 .b8 tile[40960];\n"
         ".reg .b32 d<128>, a<5>, t, block, at, word, start; .reg .b64 in, own, out, from, ofA, ofB; .reg .pred p;\n"
         "mov.u32 t, %tid.x; mov.u32 block, %ctaid.x; mov.u32 start, tile;\n"
         "ld.param.u64 in, [trials]; mad.wide.u32 in, block, " + to_string(sizeof(Trial)) + ", in; mad.wide.u32 own, t, 4, in;\n"
         "ld.param.u64 out, [results]; mad.wide.u32 out, block, " + to_string(512 * form.sums()) + ", out;\n"
         "mad.wide.u32 out, t, 4, out; shl.b32 at, t, 2;\n"
         "fill: mad.wide.u32 from, at, 1, in; ld.global.b32 word, [from]; add.u32 t, start, at; st.shared.b32 [t], word;\n"
         "add.u32 at, at, 512; setp.lt.u32 p, at, 40960; @p bra fill;\n"
         "fence.proxy.async; bar.sync 0;\n"
         "ld.global.v2.b64 {ofA, ofB}, [in+" + to_string(offsetof(Trial, descriptors)) + "];\n"
         "shr.u32 start, start, 4; mad.wide.u32 ofA, start, 1, ofA; mad.wide.u32 ofB, start, 1, ofB;\n"
         "ld.global.b32 word, [in+" + to_string(offsetof(Trial, keepsSums)) + "]; setp.ne.u32 p, word, 0;\n" +
         loads + "wgmma.fence.sync.aligned;\n" + form.name() + " " + operands + ";\n"
         "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;\n" + stores + "}\n";
}

enum Values { kExact, kClose, kSpread, kTiny, kAny };

u64 state;
unsigned draw(unsigned end = 0) {
  state = state * 6364136223846793005ull + 1442695040888963407ull;
  return end ? unsigned(state >> 32) % end : unsigned(state >> 32);
}

unsigned drawWord(const Type &type, Values values) {
  // Integer sums start near both ends of their range.
  if (!type.exponentBits) return type.bits == 32 && values != kExact ? (INT32_MAX - 40000u) + draw(80000) : draw();
  const int bias = (1 << (type.exponentBits - 1)) - 1, reach = std::min(bias, 12);
  unsigned word = 0;
  for (int shift = 0; shift < 32; shift += type.bits) {
    unsigned fraction = draw(1 << type.fractionBits), exponent = 0;
    if (values == kExact) exponent = bias, fraction &= 1 << (type.fractionBits - 1);
    if (values == kClose) exponent = bias - 1 + draw(3);
    if (values == kSpread) exponent = bias - reach + draw(reach * 3 / 2);
    if (values == kTiny) exponent = draw(4) ? draw(3) + (type.name == "f32" ? 0 : bias / 2 - 3) : 0;
    if (values == kAny) exponent = draw(2 * bias + 2), fraction *= draw(4) != 0;
    if (values != kExact && !draw(8)) exponent = fraction = 0;
    word |= (draw(2) << (type.bits - 1) | exponent << type.fractionBits | fraction) << shift;
  }
  return word;
}

// Modes: 0 no swizzle; 1, 2 and 3 swizzles of 128, 64 and 32 bytes.
struct Layout {
  u64 mode, start, leading, stride, baseOffset;

  u64 descriptor(unsigned first) const {
    return (first + start) >> 4 | leading >> 4 << 16 | stride >> 4 << 32 | baseOffset << 49 | mode << 62;
  }
};

Trial trialOf(const Form &form, Values values, const Layout &layout, bool keepsSums) {
  Trial trial;
  for (unsigned i = 0; i < 10240; ++i) trial.tile[i] = drawWord(4 * i < kStartOfB ? form.a : form.b, values);
  for (int t = 0; t < 128; ++t) {
    for (auto &words : trial.a) words[t] = drawWord(form.a, values);
    for (int i = 0; i < form.sums(); ++i) trial.sums[i][t] = drawWord(form.d, values);
    trial.metadata[t] = 0;
    for (int i = 0; i < 8; ++i) trial.metadata[t] |= unsigned("\4\16\10\11\14\15"[draw(form.a.bits == 32 ? 2 : 6)]) << 4 * i;
  }
  trial.descriptors[0] = layout.descriptor(0);
  trial.descriptors[1] = layout.descriptor(kStartOfB);
  trial.keepsSums = keepsSums;
  return trial;
}

void show(const Form &form) {
  state = form.columns + form.flags;
  CUmodule module;
  CUfunction kernel;
  CHECK(cuModuleLoadData(&module, kernelFor(form).c_str()));
  CHECK(cuModuleGetFunction(&kernel, module, "multiply"));
  const auto run = [&](const char *label, const std::vector<Trial> &trials) {
    Buffer<Trial> in(trials);
    Buffer<unsigned> out(trials.size() * form.sums() * 128);
    void *arguments[] = {&in.data, &out.data};
    CHECK(cuLaunchKernel(kernel, trials.size(), 1, 1, 128, 1, 1, 0, 0, arguments, nullptr));
    report(label, out.read());
  };
  const auto inLayouts = [&](const char *label, std::vector<Layout> layouts) {
    std::vector<Trial> trials;
    for (const Layout &layout : layouts) trials.push_back(trialOf(form, kExact, layout, true));
    run(label, trials);
  };
  printf("%s, flags %d\n", form.name().c_str(), form.flags);
  const Layout plain{0, 0, 128, 512};
  inLayouts("  swizzles", {plain, {1, 0, 2048, 1024}, {2, 0, 1024, 512}, {3, 0, 512, 256}});
  inLayouts("  odd starts", {{0, 48, 272, 80}, {1, 64, 1024, 768}, {1, 400, 1152, 640}, {1, 112, 1040, 528}, {2, 176, 384, 640},
                             {3, 144, 640, 384}});
  inLayouts("  base offsets", {{0, 128, 128, 512, 3}, {1, 384, 1024, 768, 3}, {2, 128, 1024, 512, 5}, {3, 128, 512, 256, 1}});
  const char *labels[] = {"", "  close", "  spread", "  tiny", "  any"};
  for (Values values : {kClose, kSpread, kTiny, kAny})
    run(labels[values], {trialOf(form, values, plain, true), trialOf(form, values, plain, false)});
  CHECK(cuModuleUnload(module));
}

int main() {
  CHECK(cudaFree(nullptr));
  const Form forms[] = {
      {f32, f16, f16, 256, kTransposeB | kNegateB},
      {f16, f16, f16, 72, kTransposeA},
      {f32, bf16, bf16, 8, kFromRegisters | kNegateA},
      {f32, tf32, tf32, 24, kFromRegisters},
      {f32, e4m3, e5m2, 16, kNegateA | kNegateB},
      {f16, e5m2, e4m3, 40, kFromRegisters},
      {s32, s8, u8, 48, kFromRegisters | kSaturate},
      {s32, b1, b1, 8, 0},
      {f32, f16, f16, 16, kSparse | kTransposeA | kTransposeB},
      {f16, f16, f16, 8, kSparse | kSecondSelector | kFromRegisters},
      {f32, tf32, tf32, 8, kSparse | kSecondSelector},
      {f32, e4m3, e4m3, 40, kSparse | kFromRegisters},
      {s32, u8, s8, 16, kSparse},
  };
  for (const Form &form : forms) show(form);
  if (!getenv("ALL_FORMS")) return 0;
  const Form types[] = {{f32, f16, f16},   {f16, f16, f16},   {f32, bf16, bf16}, {f32, tf32, tf32}, {f32, e4m3, e4m3},
                        {f32, e5m2, e5m2}, {f16, e4m3, e4m3}, {f16, e5m2, e5m2}, {s32, s8, s8},     {s32, u8, u8}};
  for (const Form &type : types)
    for (int flags : {0, +kFromRegisters, +kSparse, kSparse | kFromRegisters}) show({type.d, type.a, type.b, 16, flags});
  show({s32, b1, b1, 80, kFromRegisters});
}
