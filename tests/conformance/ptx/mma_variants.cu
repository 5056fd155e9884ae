// Every shape and type of mma, mma.sp and wmma.mma on operands with full significands, so that the results show how
// tensor cores align, truncate and round. Some warps get subnormal operands, and some any bits at all.
#include "../support.h"

struct Format { int bits, exponentBits; };
constexpr Format f16{16, 5}, bf16{16, 8}, f32{32, 8}, e4m3{8, 4}, e5m2{8, 5}, f64{64, 11}, integers{32, 0};
constexpr int kWarps = 16, kThreads = kWarps * 32, kRegisters = 8;

std::vector<unsigned> operands(Format format, unsigned seed) {
  const int wordsPerThread = kRegisters * (format.bits == 64 ? 2 : 1), bits = std::min(format.bits, 32);
  std::vector<unsigned> words = randomWords(kThreads * wordsPerThread, seed), dice = randomWords(words.size() * 4, ~seed);
  for (size_t i = 0; format.exponentBits && i < words.size(); ++i) {
    const int warp = i / wordsPerThread / 32, bias = (1 << (format.exponentBits - 1)) - 1;
    if (warp == 15 || (format.bits == 64 && i % 2 == 0)) continue;
    for (int part = 0; part < 32 / bits; ++part) {
      const unsigned die = dice[i * 4 + part] >> 8, shift = (part + 1) * bits - 1 - format.exponentBits;
      const unsigned exponent = warp < 8 ? bias - 4 + die % 8 : warp < 12 ? bias - 7 + die % (warp == 11 ? 15 : 11)
                                : warp == 12 ? die % 3 : bias / 2 - 3 + die % 4;
      words[i] = (words[i] & ~(((1u << format.exponentBits) - 1) << shift)) | exponent << shift;
      if (warp % 2 && die / 16 % 4 == 0) words[i] &= ~(~0u >> (33 - bits) << part * bits);
    }
  }
  return words;
}

#define D2 "{%0, %1}"
#define D4 "{%0, %1, %2, %3}"
#define D8 "{%0, %1, %2, %3, %4, %5, %6, %7}"
#define A1 "{%8}"
#define A2 "{%8, %9}"
#define A4 "{%8, %9, %10, %11}"
#define A8 "{%8, %9, %10, %11, %12, %13, %14, %15}"
#define B1 "{%16}"
#define B2 "{%16, %17}"
#define B4 "{%16, %17, %18, %19}"
#define B8 "{%16, %17, %18, %19, %20, %21, %22, %23}"
#define EIGHT(kind, r) kind(r[0]), kind(r[1]), kind(r[2]), kind(r[3]), kind(r[4]), kind(r[5]), kind(r[6]), kind(r[7])

template <class Word, class Multiply> __global__ void apply(const Word *a, const Word *b, Word *c, Multiply multiply) {
  const unsigned first = threadId() * kRegisters;
  unsigned metadata = 0;
  // Ordered pairs of places out of four; tf32 allows only the first two.
  for (unsigned i = 0, dice = threadId() * 2654435761u >> 7; i < 8; ++i, dice = dice * 5 / 3 + 1)
    metadata |= (0xd9c8e4 >> dice % (multiply.wide ? 2 : 6) * 4 & 15) << i * 4;
  multiply(a + first, b + first, c + first, metadata);
}

template <class Word, class Multiply> void run(const char *label, Format a, Format b, Format c) {
  Buffer<unsigned> left(operands(a, 1)), right(operands(b, 2)), sums(operands(c, 3));
  apply<<<kWarps, 32>>>((const Word *)left.data, (const Word *)right.data, (Word *)sums.data, Multiply());
  if constexpr (sizeof(Word) == 8) {
    const std::vector<unsigned> words = sums.read();
    report(label, std::vector<double>((double *)words.data(), (double *)words.data() + words.size() / 2));
  } else {
    report(label, sums.read());
  }
}

// The text, the formats of A, B and C, and how many registers hold D, A, B and C.
#define DEFINE(name, Word, kind, text, formatA, formatB, formatC, d, a, b, c, more)                       \
  struct name {                                                                                          \
    static constexpr bool wide = formatA.bits == 32 && formatA.exponentBits;                             \
    __device__ void operator()(const Word *x, const Word *y, Word *z, unsigned metadata) const {         \
      asm volatile(text " " D##d ", " A##a ", " B##b ", " D##c more ";"                                  \
                   : EIGHT("+" kind, z) : EIGHT(kind, x), EIGHT(kind, y), "r"(metadata));                \
    }                                                                                                    \
  };                                                                                                     \
  const bool name##Listed = (cases.push_back([] { run<Word, name>(text more, formatA, formatB, formatC); }), true);
#define JOIN2(a, b) a##b
#define JOIN(a, b) JOIN2(a, b)
#define NAMED(...) DEFINE(__VA_ARGS__)
#define CASE(...) NAMED(JOIN(Line, __LINE__), __VA_ARGS__)
#define MMA(text, ...) CASE(unsigned, "r", "mma.sync.aligned." text, __VA_ARGS__, "")
#define DMMA(text, ...) CASE(u64, "l", text ".f64.f64.f64.f64", f64, f64, f64, __VA_ARGS__, "")
#define SPARSE(text, selector, ...) \
  CASE(unsigned, "r", "mma.sp::ordered_metadata.sync.aligned." text, __VA_ARGS__, ", %24, " #selector)
#define WMMA(text, ...) CASE(unsigned, "r", "wmma.mma.sync.aligned." text, __VA_ARGS__, "")
#define INTEGERS integers, integers, integers

std::vector<void (*)()> cases;

MMA("m16n8k16.row.col.f32.f16.f16.f32", f16, f16, f32, 4, 4, 2, 4)
MMA("m16n8k16.row.col.f16.f16.f16.f16", f16, f16, f16, 2, 4, 2, 2)
MMA("m16n8k8.row.col.f32.f16.f16.f32", f16, f16, f32, 4, 2, 1, 4)
MMA("m16n8k8.row.col.f16.f16.f16.f16", f16, f16, f16, 2, 2, 1, 2)
MMA("m16n8k16.row.col.f32.bf16.bf16.f32", bf16, bf16, f32, 4, 4, 2, 4)
MMA("m16n8k8.row.col.f32.bf16.bf16.f32", bf16, bf16, f32, 4, 2, 1, 4)
MMA("m16n8k8.row.col.f32.tf32.tf32.f32", f32, f32, f32, 4, 4, 2, 4)
MMA("m16n8k4.row.col.f32.tf32.tf32.f32", f32, f32, f32, 4, 2, 1, 4)
MMA("m16n8k32.row.col.f32.e4m3.e4m3.f32", e4m3, e4m3, f32, 4, 4, 2, 4)
MMA("m16n8k32.row.col.f32.e5m2.e4m3.f32", e5m2, e4m3, f32, 4, 4, 2, 4)
MMA("m16n8k32.row.col.f16.e4m3.e5m2.f16", e4m3, e5m2, f16, 2, 4, 2, 2)
MMA("m16n8k16.row.col.f32.e5m2.e5m2.f32", e5m2, e5m2, f32, 4, 2, 1, 4)
MMA("m16n8k16.row.col.f16.e4m3.e4m3.f16", e4m3, e4m3, f16, 2, 2, 1, 2)
MMA("m8n8k4.row.col.f32.f16.f16.f32", f16, f16, f32, 8, 2, 2, 8)
MMA("m8n8k4.col.row.f32.f16.f16.f16", f16, f16, f16, 8, 2, 2, 4)
MMA("m8n8k4.row.row.f16.f16.f16.f16", f16, f16, f16, 4, 2, 2, 4)
MMA("m8n8k16.row.col.s32.u8.s8.s32", INTEGERS, 2, 1, 1, 2)
MMA("m16n8k16.row.col.s32.s8.u8.s32", INTEGERS, 4, 2, 1, 4)
MMA("m16n8k32.row.col.satfinite.s32.u8.u8.s32", INTEGERS, 4, 4, 2, 4)
MMA("m8n8k32.row.col.s32.s4.u4.s32", INTEGERS, 2, 1, 1, 2)
MMA("m16n8k32.row.col.s32.s4.s4.s32", INTEGERS, 4, 2, 1, 4)
MMA("m16n8k64.row.col.s32.u4.s4.s32", INTEGERS, 4, 4, 2, 4)
MMA("m8n8k128.row.col.s32.b1.b1.s32.xor.popc", INTEGERS, 2, 1, 1, 2)
MMA("m16n8k128.row.col.s32.b1.b1.s32.and.popc", INTEGERS, 4, 2, 1, 4)
MMA("m16n8k256.row.col.s32.b1.b1.s32.and.popc", INTEGERS, 4, 4, 2, 4)
DMMA("mma.sync.aligned.m8n8k4.row.col", 2, 1, 1, 2)
DMMA("mma.sync.aligned.m8n8k4.row.col.rz", 2, 1, 1, 2)
DMMA("mma.sync.aligned.m16n8k4.row.col", 4, 2, 1, 4)
DMMA("mma.sync.aligned.m16n8k8.row.col", 4, 4, 2, 4)
DMMA("mma.sync.aligned.m16n8k16.row.col", 4, 8, 4, 4)
DMMA("wmma.mma.sync.aligned.col.row.m8n8k4.rp", 2, 1, 1, 2)
SPARSE("m16n8k16.row.col.f32.f16.f16.f32", 2, f16, f16, f32, 4, 2, 2, 4)
SPARSE("m16n8k32.row.col.f32.bf16.bf16.f32", 1, bf16, bf16, f32, 4, 4, 4, 4)
SPARSE("m16n8k32.row.col.f16.f16.f16.f16", 0, f16, f16, f16, 2, 4, 4, 2)
SPARSE("m16n8k8.row.col.f32.tf32.tf32.f32", 3, f32, f32, f32, 4, 2, 2, 4)
SPARSE("m16n8k16.row.col.f32.tf32.tf32.f32", 1, f32, f32, f32, 4, 4, 4, 4)
SPARSE("m16n8k32.row.col.s32.s8.u8.s32", 1, INTEGERS, 4, 2, 2, 4)
SPARSE("m16n8k64.row.col.s32.s8.s8.s32", 0, INTEGERS, 4, 4, 4, 4)
SPARSE("m16n8k64.row.col.s32.s4.s4.s32", 1, INTEGERS, 4, 2, 2, 4)
SPARSE("m16n8k128.row.col.s32.u4.s4.s32", 0, INTEGERS, 4, 4, 4, 4)
SPARSE("m16n8k64.row.col.f32.e4m3.e5m2.f32", 0, e4m3, e5m2, f32, 4, 4, 4, 4)
WMMA("row.col.m16n16k16.f32.f32", f16, f16, f32, 8, 8, 8, 8)
WMMA("col.row.m16n16k16.f16.f16", f16, f16, f16, 4, 8, 8, 4)
WMMA("row.row.m16n16k16.f16.f32", f16, f16, f32, 4, 8, 8, 8)
WMMA("col.col.m32n8k16.f32.f16", f16, f16, f16, 8, 8, 8, 4)
WMMA("row.col.m8n32k16.f32.f32", f16, f16, f32, 8, 8, 8, 8)
WMMA("col.row.m8n32k16.f16.f16", f16, f16, f16, 4, 8, 8, 4)
WMMA("row.col.m32n8k16.f32.bf16.bf16.f32", bf16, bf16, f32, 8, 8, 2, 8)
WMMA("row.row.m16n16k8.f32.tf32.tf32.f32", f32, f32, f32, 8, 4, 4, 8)
WMMA("col.col.m8n32k16.s32.s8.s8.s32.satfinite", INTEGERS, 8, 1, 4, 8)
WMMA("row.col.m8n8k32.s32.u4.u4.s32", INTEGERS, 2, 1, 1, 2)

int main() {
  for (auto test : cases) test();
}
