// cp.reduce.async.bulk in each operation and type, on numbers at the edges of their ranges.
// flags: -arch=sm_90
#include "hopper.h"

constexpr int kBytes = 4096;

// clang-format off
#define REDUCTIONS(X)                                                                                        \
  X("add.u32") X("add.s32") X("add.u64") X("add.f32") X("add.f64") X("add.noftz.f16") X("add.noftz.bf16")    \
  X("min.u32") X("min.s32") X("min.u64") X("min.s64") X("min.f16") X("min.bf16")                             \
  X("max.u32") X("max.s32") X("max.u64") X("max.s64") X("max.f16") X("max.bf16")                             \
  X("inc.u32") X("dec.u32") X("and.b32") X("or.b64") X("xor.b32")
// clang-format on

__global__ void reduce(const unsigned *operands, char *targets) {
  __shared__ alignas(16) unsigned tile[kBytes / 4];
  for (int i = threadIdx.x; i < kBytes / 4; i += 32) tile[i] = operands[i];
  fenceAsyncProxy();
  __syncthreads();
  if (threadIdx.x) return;
#define X(form)                                                                                     \
  asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group." form " [%0], [%1], %2;"        \
               ::"l"(targets), "r"(inShared(tile)), "n"(kBytes) : "memory");                        \
  targets += kBytes;
  REDUCTIONS(X)
#undef X
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
}

// Many are zero, subnormal, special or equal, in whichever type they are read.
std::vector<unsigned short> numbers(unsigned seed) {
  const unsigned short edges[] = {0, 0, 0, 1, 0x8000, 0x8000, 0x807f, 0xfff0, 0x7c00, 0x7f80, 0x7f7f, 0x7ff0, 0xffff, 0x3c00, 0xff80, 0x80};
  std::vector<unsigned short> values;
  for (unsigned word : randomWords(kBytes / 2, seed)) values.push_back(word >> 16 & 3 ? edges[word >> 20 & 15] : word);
  return values;
}

int main() {
#define X(form) form,
  const std::vector<const char *> forms{REDUCTIONS(X)};
  const auto old = numbers(1);
  std::vector<unsigned short> all;
  for (size_t i = 0; i < forms.size(); ++i) all.insert(all.end(), old.begin(), old.end());
  const Buffer<unsigned short> operands(numbers(2)), targets(all);
  reduce<<<1, 32>>>((const unsigned *)operands.data, (char *)targets.data);
  all = targets.read();
  for (size_t i = 0; i < forms.size(); ++i)
    report(forms[i], std::vector<unsigned short>(&all[i * old.size()], &all[i * old.size()] + old.size()));
}
