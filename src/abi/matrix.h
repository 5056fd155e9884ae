// The matrices of mma and wmma, and which of their elements each lane of a warp holds.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace cuweft::abi {

// The PTX type of the same name, and its bits.
// clang-format off
#define CUWEFT_MATRIX_ELEMENTS(X)                                 \
  X(B1, 1) X(U4, 4) X(S4, 4) X(U8, 8) X(S8, 8) X(S32, 32)         \
  X(E4M3, 8) X(E5M2, 8) X(F16, 16) X(BF16, 16) X(TF32, 32) X(F32, 32) X(F64, 64)
// clang-format on

enum class Element : uint32_t {
#define X(name, bits) name,
  CUWEFT_MATRIX_ELEMENTS(X)
#undef X
};

constexpr unsigned bitsOf(Element element) {
#define X(name, bits) bits,
  return std::array{CUWEFT_MATRIX_ELEMENTS(X)}[unsigned(element)];
#undef X
}

enum class MatrixRole { A, B, C, D };

// A place in a matrix, or a step between places.
struct Place {
  unsigned row = 0, column = 0;
};

// Each bit of a lane's number, and of an element's index in that lane, takes one step.
struct Fragment {
  Element element;
  unsigned count = 1; // Of elements in a lane.
  std::array<Place, 5> laneSteps{};
  std::array<Place, 7> indexSteps{};
  unsigned copies = 1; // How often the lane's registers repeat those elements.

  constexpr unsigned words() const { return count * bitsOf(element) / 32; }

  constexpr Place placeOf(unsigned index) const {
    Place place;
    for (const Place &step : indexSteps) {
      if (index & 1) place = {place.row + step.row, place.column + step.column};
      index >>= 1;
    }
    return place;
  }

  // Doubles the elements in a lane.
  constexpr void extend(Place step) {
    indexSteps[std::countr_zero(count)] = step;
    count *= 2;
  }

  constexpr Fragment transposed() const {
    Fragment result = *this;
    for (Place &step : result.laneSteps) std::swap(step.row, step.column);
    for (Place &step : result.indexSteps) std::swap(step.row, step.column);
    return result;
  }
};

// D = A * B + C, as the detail of WarpService::MultiplyMatrices. One copy each of A, B and C
// follow one another, and then the metadata of a sparse A. Those of D come back.
struct MatrixProduct {
  enum class Family : uint32_t {
    Mma,
    Sparse, // Half of each row of A is zero, and is not stored.
    Wmma,
    Quads, // Four products of m8n8k4. We set them along the diagonal of one larger product.
  };
  // What `variant` holds: for doubles a rounding mode, and otherwise these flags.
  enum Rounding : uint32_t { kNearest, kZero, kDown, kUp };
  static constexpr uint32_t kSaturates = 1, kUsesAnd = 2;
  static constexpr uint32_t kQuadAByColumns = 1, kQuadBByRows = 2;

  Family family : 2;
  uint32_t logRows : 3, logColumns : 3, logDepth : 4;
  Element a : 4, b : 4, c : 4, d : 4;
  uint32_t variant : 2;
  uint32_t selector : 2; // Which lanes of each four hold the metadata.

  constexpr unsigned rows() const { return 1 << logRows; }
  constexpr unsigned columns() const { return 1 << logColumns; }
  constexpr unsigned depth() const { return 1 << logDepth; }
  constexpr unsigned storedDepth() const { return depth() >> (family == Family::Sparse); }

  constexpr Fragment fragment(MatrixRole role) const {
    switch (role) {
    case MatrixRole::A: return factor(a, rows(), storedDepth(), true);
    case MatrixRole::B: return factor(b, columns(), depth(), false).transposed();
    default: return sum(role == MatrixRole::C ? c : d);
    }
  }

private:
  // Four lanes in a row hold `run` consecutive elements each, and the warp covers eight rows.
  static constexpr Fragment tile(Element element, unsigned run) {
    Fragment fragment{element, 1, {{{0, run}, {0, 2 * run}, {1, 0}, {2, 0}, {4, 0}}}};
    while (fragment.count < run) fragment.extend({0, fragment.count});
    return fragment;
  }

  // A, or the transpose of B.
  constexpr Fragment factor(Element element, unsigned height, unsigned width, bool isA) const {
    if (family == Family::Quads)
      return quadFactor(variant & (isA ? kQuadAByColumns : kQuadBByRows));
    const unsigned run = std::max(32 / bitsOf(element), 1u);
    Fragment fragment = tile(element, run);
    unsigned covered = 8;
    if (height > covered && (isA || height == 32)) {
      fragment.extend({covered, 0});
      covered *= 2;
    }
    for (unsigned column = 4 * run; column < width; column *= 2) fragment.extend({0, column});
    for (; covered < height; covered *= 2) fragment.extend({covered, 0});
    if (family == Family::Wmma && element == Element::F16) fragment.copies = 16 / fragment.count;
    return fragment;
  }

  constexpr Fragment sum(Element element) const {
    if (family == Family::Quads) return quadSum(element);
    // The hardware's tiles are tall, so it computes a wide product transposed.
    const bool isWide = columns() > rows();
    Fragment fragment = tile(element, 2);
    for (unsigned row = 8; row < std::max(rows(), columns()); row *= 2) fragment.extend({row, 0});
    if (std::min(rows(), columns()) == 16) fragment.extend({0, 8});
    return isWide ? fragment.transposed() : fragment;
  }

  static constexpr Fragment quadFactor(bool isTurned) {
    if (isTurned)
      return {Element::F16, 4, {{{0, 1}, {0, 2}, {8, 0}, {16, 0}, {4, 0}}}, {{{1, 0}, {2, 0}}}};
    return {Element::F16, 4, {{{1, 0}, {2, 0}, {8, 0}, {16, 0}, {4, 0}}}, {{{0, 1}, {0, 2}}}};
  }

  static constexpr Fragment quadSum(Element element) {
    Fragment fragment{
        element, 8, {{{1, 0}, {2, 0}, {8, 8}, {16, 16}, {4, 0}}}, {{{0, 1}, {0, 2}, {0, 4}}}};
    if (element == Element::F32) std::swap(fragment.laneSteps[1], fragment.indexSteps[1]);
    return fragment;
  }
};

// ldmatrix, as the detail of WarpService::LoadMatrices. Each lane gives the shared address of a
// row, and a word of each matrix comes back.
struct MatrixLoad {
  uint32_t count : 31, transposes : 1;
};

} // namespace cuweft::abi
