// Matrices that are spread over the lanes of a warp. abi/matrix.h says which lane holds what.
#include "jit/translate/matrices.h"

#include "jit/translate/memory.h"

namespace cuweft::jit {
namespace {

using abi::Element;
using abi::Fragment;
using abi::MatrixProduct;
using abi::MatrixRole;
using Family = MatrixProduct::Family;

// The first layout that the mnemonic names is A's, and the second is B's.
bool isByColumns(const Translator &t, unsigned which) {
  for (const std::string_view word : t.mnemonic().words)
    if ((word == "row" || word == "col") && which-- == 0) return word == "col";
  return false;
}

// The types come as D, A, B, C. With halves in A and B, wmma leaves those two out.
MatrixProduct productOf(const Translator &t) {
  const bool namesFactors = t.mnemonic().types.size() == 4;
  const Element a = namesFactors ? matrixElement(t, t.type(1)) : Element::F16;
  const Family family = t.has("wmma")                                  ? Family::Wmma
                        : t.has("sp") || t.has("sp::ordered_metadata") ? Family::Sparse
                        : t.has("m8n8k4") && a == Element::F16         ? Family::Quads
                                                                       : Family::Mma;
  MatrixProduct product = shapeOf(t, family);
  product.a = a;
  product.b = namesFactors ? matrixElement(t, t.type(2)) : a;
  product.c = matrixElement(t, t.mnemonic().types.back());
  product.d = matrixElement(t, t.type(0));
  if (family == Family::Sparse) product.selector = t.operand(5).value & 3;
  product.variant = family == Family::Quads ? isByColumns(t, 0) * MatrixProduct::kQuadAByColumns |
                                                  !isByColumns(t, 1) * MatrixProduct::kQuadBByRows
                    : t.has("satfinite")    ? MatrixProduct::kSaturates
                    : t.has("and")          ? MatrixProduct::kUsesAnd
                    : t.has("rz")           ? MatrixProduct::kZero
                    : t.has("rm")           ? MatrixProduct::kDown
                    : t.has("rp")           ? MatrixProduct::kUp
                                            : MatrixProduct::kNearest;
  return product;
}

Type registerOf(const Fragment &fragment) {
  return fragment.element == Element::F64 ? Type::B64 : Type::B32;
}

// The operand's registers, of which there must be `count`.
Exprs registersIn(Translator &t, size_t operand, Type type, size_t count) {
  Exprs registers = t.inputs(operand);
  if (registers.size() != count ||
      std::ranges::any_of(registers, [&](Expr value) { return value.bits() != bitsOf(type); }))
    t.fail("operand " + std::to_string(operand + 1) + " must be " + std::to_string(count) +
           " registers of " + std::to_string(bitsOf(type)) + " bits");
  for (Expr &value : registers) value = value.as(type);
  return registers;
}

// Only the first copy.
Exprs registersIn(Translator &t, size_t operand, const Fragment &fragment) {
  const Type type = registerOf(fragment);
  const size_t count = fragment.words() * 32 / bitsOf(type);
  Exprs registers = registersIn(t, operand, type, count * fragment.copies);
  registers.resize(count);
  return registers;
}

// Joins the parts, in order, into values of the type.
Exprs regroup(const Exprs &parts, Type type) {
  Exprs wholes;
  const size_t each = bitsOf(type) / parts[0].bits();
  for (size_t first = 0; first < parts.size(); first += each)
    wholes.push_back(join(std::span(parts).subspan(first, each), type));
  return wholes;
}

Exprs serviceResults(const Translator &t, unsigned count) {
  Exprs words;
  for (unsigned i = 0; i < count; ++i)
    words.push_back(t.primitive(Primitive::WarpServiceResult, {i}));
  return words;
}

Expr readLane(const Translator &t, Expr word, Expr lane) {
  return t.primitive(Primitive::LockstepRead, {word, lane});
}

// A matrix in memory, which wmma moves in the widest pieces that lie together in both places.
class StoredMatrix {
public:
  StoredMatrix(Translator &t, size_t addressOperand) : t_(t), byColumns_(isByColumns(t, 0)) {
    MatrixProduct product = shapeOf(t, Family::Wmma);
    product.a = product.b = product.c = matrixElement(t, t.type());
    const MatrixRole role = t.has("a") ? MatrixRole::A : t.has("b") ? MatrixRole::B : MatrixRole::C;
    fragment_ = byColumns_ ? product.fragment(role).transposed() : product.fragment(role);
    const unsigned width = byColumns_
                               ? (role == MatrixRole::B ? product.depth() : product.rows())
                               : (role == MatrixRole::A ? product.depth() : product.columns());
    stride_ = t.isGiven(2) ? t.input(2).as(Type::U32) : t.constant(Type::U32, width);
    const bool wordLiesTogether = fragment_.indexSteps[0].column == 1;
    piece_ = ptx::bitsType(std::max(bits(), wordLiesTogether ? 32 : 8u));

    Expr row = t.constant(Type::U32, 0), column = row;
    for (unsigned bit = 0; bit < fragment_.laneSteps.size(); ++bit) {
      row = row + (t.lane() >> bit & 1) * fragment_.laneSteps[bit].row;
      column = column + (t.lane() >> bit & 1) * fragment_.laneSteps[bit].column;
    }
    first_ = advanced(t.address(addressOperand), stride_ * row + column);
  }

  const Fragment &fragment() const { return fragment_; }

  Exprs load() const {
    Exprs pieces;
    for (unsigned i = 0; i < fragment_.count * bits() / bitsOf(piece_); ++i)
      pieces.push_back(t_.load(addressOf(i), piece_));
    const Exprs once = regroup(pieces, registerOf(fragment_));
    Exprs registers;
    for (unsigned copy = 0; copy < fragment_.copies; ++copy)
      registers.insert(registers.end(), once.begin(), once.end());
    return registers;
  }

  void store(const Exprs &registers) const {
    unsigned index = 0;
    for (const Expr &value : registers)
      for (const Expr &piece : split(value, piece_)) t_.store(addressOf(index++), piece);
  }

private:
  unsigned bits() const { return bitsOf(fragment_.element); }

  Address advanced(const Address &address, Expr elements) const {
    const Expr wide = elements.to(address.value.type());
    return address + (bits() < 8 ? wide / (8 / bits()) : wide * (bits() / 8));
  }

  Address addressOf(unsigned piece) const {
    const abi::Place place = fragment_.placeOf(piece * bitsOf(piece_) / bits());
    return advanced(first_, stride_ * place.row + place.column);
  }

  Translator &t_;
  const bool byColumns_;
  Fragment fragment_{};
  Type piece_;
  Expr stride_;
  Address first_;
};

// The rest of this file is about 8 by 8 matrices of 16-bit elements, one register of each lane.

Expr transposed(const Translator &t, Expr word) {
  const Expr lane = t.lane(), source = (lane & 3) << 3 | lane >> 3, shift = (lane & 4) << 2;
  const auto half = [&](Expr from) { return readLane(t, word, from) >> shift & 0xffff; };
  return half(source) | half(source + 4) << 16;
}

unsigned matrixCount(const Translator &t) { return t.has("x4") ? 4 : t.has("x2") ? 2 : 1; }

// The lanes give the addresses of rows, eight lanes for each matrix.
Expr meetWithRow(Translator &t, size_t operand) {
  const Address own = t.address(operand);
  const Expr row = own.space == Space::Shared
                       ? own.value
                       : t.fromGeneric(Space::Shared, own.value).to(Type::U32);
  t.require((t.lane() >= 8 * matrixCount(t)) | ((row & 15) == 0), abi::Fault::MisalignedAddress);
  t.meetWarp();
  return row;
}

// Where this lane's words lie.
std::vector<Address> rowPieces(const Translator &t, Expr row) {
  const unsigned count = matrixCount(t);
  std::vector<Address> pieces;
  pieces.reserve(count);
  for (unsigned matrix = 0; matrix < count; ++matrix)
    pieces.push_back(
        {Space::Shared, readLane(t, row, (t.lane() >> 2) + 8 * matrix) + (t.lane() & 3) * 4});
  return pieces;
}

} // namespace

Element matrixElement(const Translator &t, Type type) {
  switch (type) {
#define X(name, bits)                                                                              \
  case Type::name: return Element::name;
    CUWEFT_MATRIX_ELEMENTS(X)
#undef X
  default: t.fail("no matrix has elements of this type");
  }
}

MatrixProduct shapeOf(const Translator &t, Family family) {
  const auto log = [](unsigned size) { return unsigned(std::countr_zero(size)); };
  const auto [rows, columns, depth] = t.mnemonic().shape();
  return {family, log(rows), log(columns), log(depth)};
}

void translateMatrixProduct(Translator &t) {
  const MatrixProduct product = productOf(t);
  Exprs arguments{unsigned(abi::WarpService::MultiplyMatrices), std::bit_cast<uint32_t>(product)};
  for (const MatrixRole role : {MatrixRole::A, MatrixRole::B, MatrixRole::C})
    for (const Expr &value : registersIn(t, 1 + unsigned(role), product.fragment(role)))
      for (const Expr &word : split(value, Type::B32)) arguments.push_back(word);
  if (product.family == Family::Sparse) arguments.push_back(t.input(4));
  t.meetWarp();
  t.primitive(Primitive::WarpService, arguments);

  const Fragment result = product.fragment(MatrixRole::D);
  t.outputs(0, regroup(serviceResults(t, result.words()), registerOf(result)));
}

void translateLoadFragment(Translator &t) {
  t.meetWarp();
  t.outputs(0, StoredMatrix(t, 1).load());
  t.meetWarp();
}

void translateStoreFragment(Translator &t) {
  const StoredMatrix matrix(t, 0);
  t.meetWarp();
  matrix.store(registersIn(t, 1, matrix.fragment()));
  t.meetWarp();
}

void translateLoadMatrix(Translator &t) {
  const Expr row = meetWithRow(t, 1);
  if (t.observation().wants(EventKind::Load))
    for (const Address &piece : rowPieces(t, row))
      t.announceAccess(EventKind::Load, piece, sizeof(uint32_t), Order::Weak);
  const abi::MatrixLoad load{matrixCount(t), t.has("trans")};
  t.primitive(Primitive::WarpService,
              {unsigned(abi::WarpService::LoadMatrices), std::bit_cast<uint32_t>(load), row});
  const Exprs words = serviceResults(t, load.count);
  t.meetWarp();
  t.outputs(0, words);
}

void translateStoreMatrix(Translator &t) {
  const std::vector<Address> pieces = rowPieces(t, meetWithRow(t, 0));
  const Exprs words = registersIn(t, 1, Type::U32, pieces.size());
  for (size_t i = 0; i < pieces.size(); ++i)
    t.store(pieces[i], t.has("trans") ? transposed(t, words[i]) : words[i]);
  t.meetWarp();
}

void translateTransposeMatrix(Translator &t) {
  t.meetWarp();
  t.output(0, transposed(t, t.input(1)));
}

} // namespace cuweft::jit
