// What the driver accepts in a tensor map. Each line changes a valid request in one way.
// flags: -lcuda
#include <cuda.h>
#include "../support.h"

struct Request {
  CUtensorMap *map;
  char *data;
  int type = CU_TENSOR_MAP_DATA_TYPE_FLOAT16, rank = 4, interleave = 0, swizzle = 0, promotion = 0, fill = 0;
  cuuint64_t sizes[6] = {64, 8, 8, 4, 2, 2}, strides[5] = {128, 1024, 8192, 32768, 65536};
  cuuint32_t box[6] = {16, 2, 2, 2, 1, 1}, steps[6] = {1, 1, 1, 1, 1, 1};
  int lower[4] = {}, upper[4] = {};
  bool hasSizes = true, hasStrides = true;

  void show(const char *label) const {
    const auto type = CUtensorMapDataType(this->type);
    const auto interleave = CUtensorMapInterleave(this->interleave);
    const auto swizzle = CUtensorMapSwizzle(this->swizzle);
    const auto promotion = CUtensorMapL2promotion(this->promotion);
    const auto fill = CUtensorMapFloatOOBfill(this->fill);
    const cuuint64_t *sizes = hasSizes ? this->sizes : nullptr, *strides = hasStrides ? this->strides : nullptr;
    printf("%s: tiled %d,", label, cuTensorMapEncodeTiled(map, type, rank, data, sizes, strides, box, steps,
                                                          interleave, swizzle, promotion, fill));
    printf(" im2col %d\n", cuTensorMapEncodeIm2col(map, type, rank, data, sizes, strides, lower, upper, box[0],
                                                   box[1], steps, interleave, swizzle, promotion, fill));
  }
};

#define TRY(...) { Request r{maps, data}; __VA_ARGS__; r.show(#__VA_ARGS__); }

int main() {
  setbuf(stdout, nullptr);
  CUtensorMap maps[2];
  char *data = (char *)4096;
  CHECK(cuInit(0));
  TRY((void)"without a context")
  Buffer<char> memory(1 << 17);
  data = memory;
  TRY((void)"valid")
  TRY(r.map = (CUtensorMap *)((char *)maps + 64)) TRY(r.map = (CUtensorMap *)((char *)maps + 32))
  TRY(r.data = nullptr) TRY(r.data = (char *)maps) TRY(r.data += 8) TRY(r.data += 16)
  TRY(r.data = (char *)(1ull << 56)) TRY(r.data = (char *)(1ull << 57))
  TRY(r.type = 12) TRY(r.type = 13) TRY(r.type = 14, r.sizes[0] = r.box[0] = 128) TRY(r.type = 16)
  TRY(r.rank = 0) TRY(r.rank = 1) TRY(r.rank = 2) TRY(r.rank = 3) TRY(r.rank = 5) TRY(r.rank = 6)
  TRY(r.sizes[1] = 0) TRY(r.sizes[0] = 3) TRY(r.sizes[3] = 1ull << 32) TRY(r.sizes[3] = (1ull << 32) + 1)
  TRY(r.sizes[1] = 1ull << 31) TRY(r.sizes[1] = 1ull << 32)
  TRY(r.strides[0] = 0) TRY(r.strides[0] = 16) TRY(r.strides[1] = 1032) TRY(r.strides[3] = 7)
  TRY(r.strides[2] = (1ull << 40) - 16) TRY(r.strides[2] = 1ull << 40)
  TRY(r.box[0] = 0) TRY(r.box[0] = 4) TRY(r.box[0] = 12) TRY(r.box[0] = 256) TRY(r.box[0] = 264)
  TRY(r.box[1] = 0) TRY(r.box[1] = 256) TRY(r.box[1] = 257) TRY(r.box[1] = 1024) TRY(r.box[1] = 1025)
  TRY(r.box[0] = 256, r.box[1] = 113) TRY(r.box[0] = 256, r.box[1] = 114) TRY(r.box[0] = 256, r.box[1] = 115)
  TRY(r.box[0] = 256, r.box[1] = 128) TRY(r.box[0] = 256, r.box[1] = 129) TRY(r.box[0] = 256, r.box[1] = 228, r.steps[1] = 2)
  TRY(r.box[0] = 256, r.box[1] = 229, r.steps[1] = 2) TRY(r.box[0] = 256, r.box[1] = 228, r.steps[0] = 2)
  TRY(r.box[0] = 256, r.box[1] = 456) TRY(r.box[0] = 256, r.box[1] = 457) TRY(r.box[0] = 256, r.box[1] = 1024)
  TRY(r.box[0] = 256, r.box[1] = 114, r.interleave = 1) TRY(r.box[0] = 256, r.box[1] = 115, r.interleave = 1)
  TRY(r.steps[0] = 0) TRY(r.steps[0] = 3) TRY(r.steps[0] = 9) TRY(r.steps[2] = 0) TRY(r.steps[2] = 8) TRY(r.steps[3] = 9)
  TRY(r.interleave = 1) TRY(r.interleave = 1, r.rank = 2) TRY(r.interleave = 1, r.box[0] = 3) TRY(r.interleave = 1, r.box[0] = 8)
  TRY(r.interleave = 1, r.swizzle = 1, r.box[0] = 64) TRY(r.interleave = 2) TRY(r.interleave = 2, r.swizzle = 1)
  TRY(r.interleave = 2, r.swizzle = 2) TRY(r.interleave = 2, r.swizzle = 1, r.data += 16)
  TRY(r.interleave = 2, r.swizzle = 1, r.strides[0] = 144) TRY(r.interleave = 3)
  TRY(r.swizzle = 1) TRY(r.swizzle = 1, r.box[0] = 24) TRY(r.swizzle = 2, r.box[0] = 40) TRY(r.swizzle = 3, r.box[0] = 64)
  TRY(r.swizzle = 3, r.box[0] = 72) TRY(r.swizzle = 3, r.box[0] = 128, r.steps[0] = 2) TRY(r.swizzle = 4) TRY(r.swizzle = 6) TRY(r.swizzle = 7)
  TRY(r.promotion = 3) TRY(r.promotion = 4)
  TRY(r.fill = 1) TRY(r.fill = 2) TRY(r.fill = 1, r.type = 1) TRY(r.fill = 1, r.type = 5) TRY(r.fill = 1, r.type = 12)
  TRY(r.lower[0] = -128, r.upper[1] = 127) TRY(r.lower[0] = -129) TRY(r.upper[1] = 128) TRY(r.lower[2] = 1000)
  TRY(r.rank = 3, r.lower[0] = -32768, r.upper[0] = 32767) TRY(r.rank = 3, r.upper[0] = 32768)
  TRY(r.rank = 5, r.lower[2] = -16, r.upper[2] = 15) TRY(r.rank = 5, r.lower[2] = -17)
  TRY(r.lower[0] = 4, r.upper[0] = -3) TRY(r.lower[0] = 4, r.upper[0] = -4) TRY(r.lower[1] = 9)
  TRY(r.interleave = 1, r.lower[0] = 20) TRY(r.interleave = 1, r.lower[0] = 64)

  const Request r{maps, data};
  r.show("again");
  printf("new address: %d,", cuTensorMapReplaceAddress(maps, data + 16));
  printf(" misaligned: %d,", cuTensorMapReplaceAddress(maps, data + 8));
  printf(" null: %d,", cuTensorMapReplaceAddress(maps, nullptr));
  printf(" misaligned map: %d\n", cuTensorMapReplaceAddress((CUtensorMap *)((char *)maps + 32), data));
  TRY(r.interleave = 2, r.swizzle = 1)
  printf("16 bytes on, in groups of 32: %d\n", cuTensorMapReplaceAddress(maps, data + 16));
  printf("wide: %d\n", cuTensorMapEncodeIm2colWide(maps, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 4, data, r.sizes, r.strides, 0, 0, 64, 16,
                                                  r.steps, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_IM2COL_WIDE_MODE_W,
                                                  CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_NONE,
                                                  CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE));
  TRY(r.map = nullptr) TRY(r.hasSizes = false) TRY(r.hasStrides = false) TRY(r.hasStrides = false, r.rank = 1)
}
