// Copies by a tensor map, and changes to one. abi/tensor_map.h says what it holds.
#include "jit/translate/async.h"

namespace cuweft::jit {
namespace {

using abi::TensorMap;

unsigned tensorRankOf(const Translator &t) {
  return t.choose<unsigned>({{"1d", 1}, {"2d", 2}, {"3d", 3}, {"4d", 4}, {"5d", 5}});
}

// `tensor` and `tile` are operands, and the rest are as abi::BulkWord lists them.
void copyTensor(Translator &t, size_t tensor, size_t tile, Expr barrier, Expr blocks,
                const Exprs &offsets) {
  const unsigned rank = tensorRankOf(t);
  const std::vector<ptx::Operand> &parts = t.operand(tensor).elements;
  Exprs coordinates = parts.size() == 2 ? t.readAll(parts[1]) : Exprs();
  if (coordinates.size() != rank)
    t.fail("expected a tensor map and " + std::to_string(rank) + " coordinates");
  const Address map = t.address(tensor, Space::Generic);
  const Expr generic = t.toGeneric(map.space, map.value);
  // The parameters as a whole are not so aligned here.
  const Expr place =
      select(t.isIn(Space::Parameter, generic), t.fromGeneric(Space::Parameter, generic), generic);
  t.require(place % 64 == 0, abi::Fault::MisalignedAddress);
  Exprs arguments{generic, sharedAddress(t, tile), barrier, blocks};
  if (tile < tensor) std::swap(arguments[0], arguments[1]);
  if (!offsets.empty()) coordinates.resize(abi::kMaxTensorRank, 0);
  llvm::append_range(arguments, coordinates);
  llvm::append_range(arguments, offsets);
  issueBulkCopy(t, {.rank = uint8_t(rank), .isIm2col = t.has("im2col") || t.has("im2col_no_offs")},
                arguments);
}

struct MapField {
  size_t offset, bytes;
  uint64_t mostConstant = UINT64_MAX;
};

MapField replacedField(const Translator &t) {
#define FIELD(name)                                                                                \
  offsetof(TensorMap, name), sizeof(std::remove_extent_t<decltype(TensorMap::name)>)
  return t.choose<MapField>({{"global_address", {FIELD(address)}},
                             {"global_stride", {FIELD(strides)}},
                             {"global_dim", {FIELD(sizes)}},
                             {"box_dim", {FIELD(box)}},
                             {"element_stride", {FIELD(steps)}},
                             {"rank", {FIELD(lastAxis)}},
                             {"elemtype", {FIELD(element), uint64_t(abi::TensorElement::TF32Ftz)}},
                             {"interleave_layout", {FIELD(interleave), 2}},
                             {"swizzle_mode", {FIELD(swizzle), 3}},
                             {"fill_mode", {FIELD(fillsWithNan), 1}}});
#undef FIELD
}

} // namespace

void translateTensorLoad(Translator &t) {
  const bool isIm2col = t.has("im2col");
  const Exprs offsets = isIm2col ? t.inputs(3) : Exprs();
  if (isIm2col && offsets.size() != tensorRankOf(t) - 2)
    t.fail("expected " + std::to_string(tensorRankOf(t) - 2) + " offsets");
  copyTensor(t, 1, 0, sharedAddress(t, 2), t.has("multicast::cluster") ? t.input(3 + isIm2col) : 0,
             offsets);
}

void translateTensorStore(Translator &t) {
  if (t.has("im2col_no_offs") && tensorRankOf(t) < 3)
    t.fail("im2col needs three dimensions or more");
  copyTensor(t, 0, 1, 0, 0, {});
}

void translateReplaceInTensorMap(Translator &t) {
  const MapField field = replacedField(t);
  const size_t last = t.mnemonic().operands.size() - 1;
  const uint64_t axis = last == 2 ? t.operand(1).value : 0;
  if (axis >= abi::kMaxTensorRank) t.fail("a tensor has at most five dimensions");
  if (uint64_t(t.operand(last).value) > field.mostConstant)
    t.fail("compute capability 9.0 has no such value of this field");
  t.store(t.address(0) + (field.offset + axis * field.bytes),
          t.input(last).to(ptx::bitsType(8 * field.bytes)));
}

// Each lane copies a word.
void translatePublishTensorMap(Translator &t) {
  if (t.operand(2).value != abi::kTensorMapBytes) t.fail("the size must be 128");
  const Expr offset = t.lane() * 4;
  t.meetWarp();
  t.store(t.address(0, Space::Global) + offset,
          t.load(t.address(1, Space::Shared) + offset, Type::B32));
  t.meetWarp();
  t.fence(Order::Release, !t.has("cta") && !t.has("cluster"));
}

} // namespace cuweft::jit
