// Tensor copies with drawn maps: every rank, type, swizzle and interleave, im2col, stores and reductions.
// An argument names the one group to run, and a second one gives the number of its cases and their seed.
// flags: -gencode=arch=compute_90a,code=sm_90a -lcuda
#include <string>
#include "hopper.h"

enum Action { kLoad, kStore, kAdd, kMin, kMax, kIncrement, kDecrement, kAnd, kOr, kXor };

struct Copy {
  int action = kLoad, rank = 2, isIm2col = 0, start = 0, bytes = 0;
  int at[5] = {};
  unsigned short offsets[3] = {};
};

constexpr int kTileBytes = 8192, kTensorBytes = 1 << 17;

#define COPY(text)                                                                                                      \
  asm volatile(text ";" ::"r"(inShared(tile) + c.start), "l"(&map), "r"(inShared(&full)), "r"(c.at[0]), "r"(c.at[1]),   \
               "r"(c.at[2]), "r"(c.at[3]), "r"(c.at[4]), "h"(c.offsets[0]), "h"(c.offsets[1]), "h"(c.offsets[2]) : "memory")
#define AT1 "[%1, {%3}]"
#define AT2 "[%1, {%3, %4}]"
#define AT3 "[%1, {%3, %4, %5}]"
#define AT4 "[%1, {%3, %4, %5, %6}]"
#define AT5 "[%1, {%3, %4, %5, %6, %7}]"
#define LOAD(n, mode, offsets) \
  COPY("cp.async.bulk.tensor." #n "d.shared::cluster.global" mode ".mbarrier::complete_tx::bytes [%0], " AT##n ", [%2]" offsets)
#define STORE(n, mode) COPY("cp.async.bulk.tensor." #n "d.global.shared::cta" mode ".bulk_group " AT##n ", [%0]")
#define TILED(n) if (c.rank == n && !c.isIm2col) { if (c.action == kLoad) LOAD(n, ".tile", ""); if (c.action == kStore) STORE(n, ""); }
#define IM2COL(n, offsets) \
  if (c.rank == n && c.isIm2col) { if (c.action == kLoad) LOAD(n, ".im2col", offsets); else STORE(n, ".im2col_no_offs"); }
#define REDUCE(which, name) \
  if (c.action == which) COPY("cp.reduce.async.bulk.tensor.2d.global.shared::cta." name ".tile.bulk_group " AT2 ", [%0]")

// The last word of the image tells whether a load brought just the bytes that were expected.
__global__ void copy(const __grid_constant__ CUtensorMap map, Copy c, unsigned *image) {
  __shared__ alignas(1024) unsigned tile[4 * kTileBytes / 4];
  __shared__ Mbarrier full;
  for (int i = threadIdx.x; i < kTileBytes / 4; i += 32) tile[i] = image[i];
  if (threadIdx.x == 0) full.init(1);
  fenceAsyncProxy();
  __syncthreads();
  if (threadIdx.x == 0) {
    full.arriveAndExpect(c.action == kLoad ? c.bytes : 0);
    TILED(1) TILED(2) TILED(3) TILED(4) TILED(5)
    IM2COL(3, ", {%8}") IM2COL(4, ", {%8, %9}") IM2COL(5, ", {%8, %9, %10}")
    REDUCE(kAdd, "add"); REDUCE(kMin, "min"); REDUCE(kMax, "max"); REDUCE(kIncrement, "inc"); REDUCE(kDecrement, "dec");
    REDUCE(kAnd, "and"); REDUCE(kOr, "or"); REDUCE(kXor, "xor");
    asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
    unsigned done = 0;
    for (int tries = 0; tries < 2000 && !done; ++tries) {
      __nanosleep(500);
      asm volatile("{ .reg .pred p; mbarrier.test_wait.parity.shared::cta.b64 p, [%1], 0; selp.u32 %0, 1, 0, p; }"
                   : "=r"(done) : "r"(inShared(&full)) : "memory");
    }
    __nanosleep(20000);
    image[kTileBytes / 4] = done;
  }
  __syncthreads();
  for (int i = threadIdx.x; i < kTileBytes / 4; i += 32) image[i] = tile[i];
}

u64 state;
int draw(int low, int high) {
  state = state * 6364136223846793005ull + 1442695040888963407ull;
  return low + int(unsigned(state >> 32) % unsigned(high - low + 1));
}

struct Case : Copy {
  int type = CU_TENSOR_MAP_DATA_TYPE_UINT16, interleave = 0, swizzle = 0, fill = 0;
  bool hasNumbers = false; // Otherwise each pair of bytes holds its own index.
  cuuint64_t sizes[5] = {}, strides[5] = {};
  cuuint32_t box[5] = {}, steps[5] = {1, 1, 1, 1, 1}; // For im2col, the box is channels and pixels.
  int lower[3] = {}, upper[3] = {};

  int elementBytes() const { return "\1\2\4\4\10\10\2\4\10\2\4\4\4"[type]; }
  int unitBytes() const { return interleave ? 8 << interleave : elementBytes(); }

  void layOut() {
    u64 stride = unitBytes();
    for (int i = 0; i < rank; ++i) strides[i] = stride = (stride * sizes[i] + 31) / 32 * 32 + 32 * draw(0, 1);
    bytes = unitBytes();
    if (isIm2col) bytes = elementBytes() * box[0] * box[1];
    // Without an interleave the first axis takes no steps. With one, a box has one group of channels.
    for (int i = 0; i < rank && !isIm2col; ++i)
      bytes *= interleave && i == rank - 2 ? 1 : !interleave && i == 0 ? box[0] : (box[i] + steps[i] - 1) / steps[i];
  }
};

template <class T> void list(const char *name, const T *values, int count) {
  printf(" %s", name);
  for (int i = 0; i < count; ++i) printf("%c%lld", i ? ',' : '=', i64(values[i]));
}

// Many are small, special or nearly equal, in whichever type they are read.
std::vector<unsigned short> numbers(int count) {
  const unsigned short edges[] = {0, 0, 0, 1, 0x8000, 0x8000, 0x1000, 0x3000, 0x7c00, 0x7f80, 0x7f7f, 0x7ff0, 0xffff, 0x3c00, 0x3f80, 0x80};
  std::vector<unsigned short> values(count);
  for (auto &value : values) value = draw(0, 2) ? edges[draw(0, 15)] : draw(0, 0xffff);
  return values;
}

// Returns what the copy changed, as pairs of an index and a value.
std::vector<unsigned> run(const Case &c) {
  std::vector<unsigned short> tensor(kTensorBytes / 2), image(kTileBytes / 2 + 2);
  for (size_t i = 0; i < tensor.size(); ++i) tensor[i] = c.action == kLoad ? i + 1 : 0xffff;
  for (size_t i = 0; i < image.size(); ++i) image[i] = c.action == kLoad ? 0xffff : i;
  if (c.hasNumbers) {
    const auto first = numbers(2048);
    std::copy(first.begin(), first.end(), tensor.begin());
    if (c.action != kLoad) image = numbers(image.size());
  }
  const Buffer<unsigned short> inGlobal(tensor), inTile(image);
  const auto type = CUtensorMapDataType(c.type);
  const auto interleave = CUtensorMapInterleave(c.interleave);
  const auto swizzle = CUtensorMapSwizzle(c.swizzle);
  const auto fill = CUtensorMapFloatOOBfill(c.fill);
  CUtensorMap map;
  CHECK(c.isIm2col ? cuTensorMapEncodeIm2col(&map, type, c.rank, inGlobal, c.sizes, c.strides, c.lower, c.upper, c.box[0], c.box[1],
                                             c.steps, interleave, swizzle, CU_TENSOR_MAP_L2_PROMOTION_NONE, fill)
                   : cuTensorMapEncodeTiled(&map, type, c.rank, inGlobal, c.sizes, c.strides, c.box, c.steps, interleave, swizzle,
                                            CU_TENSOR_MAP_L2_PROMOTION_L2_128B, fill));
  copy<<<1, 32>>>(map, c, (unsigned *)inTile.data);
  const auto &before = c.action == kLoad ? image : tensor;
  const auto after = (c.action == kLoad ? inTile : inGlobal).read();
  std::vector<unsigned> changes;
  for (unsigned i = 0; i < after.size(); ++i)
    if (after[i] != before[i]) changes.push_back(i << 16 | after[i]);
  return changes;
}

Case tiled(int action) {
  Case c;
  c.action = action;
  c.rank = draw(1, 5);
  c.type = "\1\1\0\2\4"[draw(0, 4)];
  c.swizzle = draw(0, 3);
  c.start = 128 * draw(0, 7);
  const int unit = 16 / c.elementBytes(), least = action == kLoad ? -1 : 0;
  c.sizes[0] = unit * draw(1, 8);
  c.box[0] = unit * (c.swizzle ? 1 << c.swizzle : draw(1, 5));
  c.at[0] = unit * draw(least, 2);
  for (int i = 1; i < c.rank; ++i) {
    const int most = c.rank == 2 ? 20 : c.rank == 3 ? 6 : 3;
    c.sizes[i] = draw(2, most + 1);
    c.box[i] = draw(1, c.rank == 5 && i > 2 ? 2 : most);
    c.steps[i] = draw(0, 2) ? 1 : draw(2, 3);
    c.at[i] = draw(least, 1);
  }
  return c;
}

Case narrow(int action) {
  Case c = tiled(action);
  c.swizzle = draw(1, 3);
  c.box[0] = 16 / c.elementBytes() * draw(1, (1 << c.swizzle) - 1);
  return c;
}

Case ragged(int action) {
  Case c = tiled(action);
  c.sizes[0] = draw(1, 24);
  return c;
}

Case stepped(int action) {
  Case c = tiled(action);
  c.steps[0] = draw(2, 4);
  return c;
}

Case interleaved(int action) {
  Case c;
  c.action = action;
  c.rank = draw(3, 5);
  c.type = draw(1, 2);
  c.interleave = draw(1, 2);
  c.swizzle = c.interleave == 2 ? 1 : draw(0, 1) * draw(1, 3);
  for (int i = 0; i < c.rank; ++i) {
    c.sizes[i] = i ? draw(2, 3) : draw(4, 12);
    c.box[i] = i ? draw(1, 2) : 16 / c.elementBytes() * draw(1, 2);
    c.steps[i] = draw(0, 4) ? 1 : 2;
    c.at[i] = draw(0, 1) * draw(action == kLoad ? -1 : 0, 1);
  }
  return c;
}

Case im2col(int action) {
  Case c;
  c.action = action;
  c.isIm2col = true;
  c.rank = draw(3, 5);
  c.swizzle = draw(0, 3);
  c.sizes[0] = 8 * draw(1, 6);
  c.box[0] = 8 * (c.swizzle ? 1 << c.swizzle : draw(1, 3));
  c.box[1] = draw(1, 40);
  c.at[0] = 8 * draw(0, 1);
  for (int i = 1; i < c.rank - 1; ++i) {
    c.sizes[i] = draw(4, 6);
    c.lower[i - 1] = action == kLoad ? draw(-2, 1) : draw(0, 1);
    c.upper[i - 1] = action == kLoad ? draw(-2, 1) : draw(-1, 0);
    c.steps[i] = draw(0, 1) ? 1 : draw(2, 3);
    c.at[i] = draw(c.lower[i - 1], c.sizes[i] - 1 + c.upper[i - 1]);
    c.offsets[i - 1] = action == kLoad ? draw(0, 2) : 0;
  }
  c.sizes[c.rank - 1] = draw(2, 3);
  c.steps[c.rank - 1] = draw(0, 3) ? 1 : 2;
  c.at[c.rank - 1] = draw(0, 1);
  return c;
}

Case interleavedIm2col(int action) {
  Case c = im2col(action);
  c.interleave = draw(1, 2);
  c.swizzle = c.interleave - 1;
  c.box[0] = 4 << c.interleave;
  // The channels come after the image's axes.
  for (int i = 0; i < c.rank - 2; ++i) c.sizes[i] = c.sizes[i + 1], c.at[i] = c.at[i + 1], c.steps[i] = c.steps[i + 1];
  c.sizes[c.rank - 2] = 2, c.at[c.rank - 2] = draw(0, 1), c.steps[c.rank - 2] = 1;
  return c;
}

int turn;

Case typed(int action, int type) {
  Case c;
  c.action = action;
  c.type = type;
  c.hasNumbers = true;
  c.sizes[0] = 192 / c.elementBytes(), c.sizes[1] = 8;
  c.box[0] = 256 / c.elementBytes(), c.box[1] = 9;
  c.fill = type >= CU_TENSOR_MAP_DATA_TYPE_FLOAT16;
  return c;
}

Case typed(int action) { return typed(action, turn % 13); }

Case reduced(int) {
  const std::vector<int> types[] = {{2, 3, 4, 6, 7, 8, 9, 10, 11, 12}, {2, 3, 4, 5, 6, 9}, {2, 3, 4, 5, 6, 9}, {2}, {2}, {2, 3, 4}, {2, 4}, {2, 4}};
  int action = 0, index = turn % 31;
  while (index >= int(types[action].size())) index -= types[action++].size();
  return typed(kAdd + action, types[action][index]);
}

int main(int argc, char **argv) {
  const struct {
    std::string name;
    Case (*make)(int);
    int action, count;
  } groups[] = {
      {"loads", tiled, kLoad, 40},           {"stores", tiled, kStore, 20},
      {"narrow-loads", narrow, kLoad, 12},   {"narrow-stores", narrow, kStore, 8},
      {"ragged-loads", ragged, kLoad, 12},   {"ragged-stores", ragged, kStore, 12},
      {"stepped-loads", stepped, kLoad, 12}, {"stepped-stores", stepped, kStore, 8},
      {"interleaved-loads", interleaved, kLoad, 24}, {"interleaved-stores", interleaved, kStore, 12},
      {"im2col-loads", im2col, kLoad, 32},   {"im2col-stores", im2col, kStore, 16},
      {"interleaved-im2col", interleavedIm2col, kLoad, 12},
      {"typed-loads", typed, kLoad, 13},     {"typed-stores", typed, kStore, 13},
      {"reductions", reduced, kAdd, 31},
  };
  for (const auto &group : groups) {
    if (argc > 1 && group.name != argv[1]) continue;
    const int count = argc > 2 ? atoi(argv[2]) : group.count;
    std::vector<unsigned> all;
    for (turn = 0; turn < count; ++turn) {
      state = 1000 * count + turn;
      Case c = group.make(group.action);
      c.layOut();
      const std::vector<unsigned> changes = run(c);
      all.insert(all.end(), changes.begin(), changes.end());
      if (!getenv("PRINT_ALL")) continue;
      printf("%s %d: action=%d type=%d interleave=%d swizzle=%d start=%d bytes=%d", group.name.c_str(), turn, c.action, c.type,
             c.interleave, c.swizzle, c.start, c.bytes);
      list("sizes", c.sizes, c.rank), list("strides", c.strides, c.rank - 1), list("box", c.box, c.rank);
      list("steps", c.steps, c.rank), list("at", c.at, c.rank);
      if (c.isIm2col) list("lower", c.lower, c.rank - 2), list("upper", c.upper, c.rank - 2), list("offsets", c.offsets, c.rank - 2);
      report("", changes);
    }
    if (!getenv("PRINT_ALL")) report(group.name.c_str(), all);
  }
}
