#include "libs/sparse/product.h"

#include "abi/library_fault.h"

#include <algorithm>
#include <complex>

namespace cuweft::libs::sparse {
namespace {

// The regions of the work.
enum Operand { kLines, kPlaces, kValues, kB, kC, kAlpha, kBeta };

size_t bytesOf(const Indexes &indexes) { return indexes.type == CUSPARSE_INDEX_64I ? 8 : 4; }

Region arrayAt(const void *start, int64_t count, size_t bytesEach) {
  size_t bytes = 0;
  require(!__builtin_mul_overflow(count, bytesEach, &bytes));
  return {Region::Use::Read, addressOf(start), bytes};
}

Region regionOf(const Dense &matrix, size_t bytesEach, Region::Use use) {
  Region region = arrayAt(matrix.values, matrix.isByRows ? matrix.columns : matrix.rows, bytesEach);
  region.use = use;
  region.rows = matrix.isByRows ? matrix.rows : matrix.columns;
  region.pitch = arrayAt(nullptr, matrix.leading, bytesEach).rowBytes;
  return region;
}

template <class T> T conjugatedIf(bool isConjugated, T value) {
  if constexpr (std::is_floating_point_v<T>)
    return value;
  else
    return isConjugated ? std::conj(value) : value;
}

int64_t lineCount(const Sparse &a) { return a.isByRows ? a.rows : a.columns; }

template <class T> class Run {
public:
  Run(const Product &product, const LibraryDevice &device) : p_(product), device_(device) {
    for (const Operand operand : {kLines, kPlaces, kValues, kB, kC})
      data_[operand] = device.data(operand);
  }

  void multiply(T alpha, T beta) const {
    checkIndexes();
    for (int64_t column = 0; column < p_.c.columns; ++column)
      for (int64_t row = 0; row < p_.c.rows; ++row) {
        T &sum = cell(kC, p_.c, row, column);
        sum = beta == T() ? T() : beta * sum;
      }
    if (!p_.a.isCompressed) {
      for (int64_t entry = 0; entry < p_.a.entries; ++entry) add(alpha, line(entry), entry);
      return;
    }
    // Only rows of A go to sums of their own.
    const int64_t lines = lineCount(p_.a), inPiece = p_.a.isByRows ? 1024 : lines + 1;
    device_.inParallel((lines + inPiece - 1) / inPiece, [&](int64_t piece) {
      for (int64_t i = piece * inPiece; i < std::min(lines, (piece + 1) * inPiece); ++i)
        for (int64_t entry = line(i), end = line(i + 1); entry < end; ++entry) add(alpha, i, entry);
    });
  }

private:
  int64_t index(Operand operand, const Indexes &indexes, int64_t i) const {
    const void *start = data_[operand];
    return (bytesOf(indexes) == 8 ? static_cast<const int64_t *>(start)[i]
                                  : static_cast<const int32_t *>(start)[i]) -
           p_.a.base;
  }
  int64_t line(int64_t i) const { return index(kLines, p_.a.lines, i); }
  int64_t place(int64_t entry) const { return index(kPlaces, p_.a.places, entry); }

  T &cell(Operand operand, const Dense &matrix, int64_t row, int64_t column) const {
    if (!matrix.isByRows) std::swap(row, column);
    return static_cast<T *>(data_[operand])[row * matrix.leading + column];
  }

  void checkIndexes() const {
    const Sparse &a = p_.a;
    const auto check = [&](const char *array, int64_t i, int64_t value, int64_t least,
                           int64_t most) {
      if (value >= least && value <= most) return;
      throw abi::BadIndex{"finds " + std::to_string(value + a.base) + " as the sparse matrix's " +
                          array + ' ' + std::to_string(i) + ", which must be from " +
                          std::to_string(least + a.base) + " to " + std::to_string(most + a.base)};
    };
    const int64_t lines = lineCount(a), length = a.isByRows ? a.columns : a.rows;
    for (int64_t i = 0; a.isCompressed && lines && i <= lines; ++i)
      check("offset", i, line(i), i ? line(i - 1) : 0, a.entries);
    for (int64_t entry = 0; entry < a.entries; ++entry) {
      if (!a.isCompressed) check("index", entry, line(entry), 0, lines - 1);
      check("index", entry, place(entry), 0, length - 1);
    }
  }

  void add(T alpha, int64_t line, int64_t entry) const {
    const int64_t row = p_.a.isByRows ? line : place(entry),
                  term = p_.a.isByRows ? place(entry) : line;
    const T factor =
        alpha * conjugatedIf(p_.a.isConjugated, static_cast<const T *>(data_[kValues])[entry]);
    for (int64_t column = 0; column < p_.c.columns; ++column)
      cell(kC, p_.c, row, column) +=
          factor * conjugatedIf(p_.b.isConjugated, cell(kB, p_.b, term, column));
  }

  const Product p_;
  const LibraryDevice &device_;
  void *data_[kAlpha];
};

template <class T> LibraryWork workIn(const Product &product) {
  const Sparse &a = product.a;
  const bool onDevice = product.areScalarsOnDevice;
  const T alpha = onDevice ? T() : *static_cast<const T *>(product.alpha);
  const T beta = onDevice ? T() : *static_cast<const T *>(product.beta);
  // Programs seldom initialise C if beta is 0, which on the device it may be.
  const Region::Use useOfC = beta == T() ? Region::Use::Write : Region::Use::Update;
  const int64_t lineIndexes = !a.isCompressed ? a.entries : lineCount(a) ? lineCount(a) + 1 : 0;
  return {.regions = {arrayAt(a.lines.start, lineIndexes, bytesOf(a.lines)),
                      arrayAt(a.places.start, a.entries, bytesOf(a.places)),
                      arrayAt(a.values, a.entries, sizeof(T)),
                      regionOf(product.b, sizeof(T), Region::Use::Read),
                      regionOf(product.c, sizeof(T), useOfC),
                      arrayAt(product.alpha, onDevice, sizeof(T)),
                      arrayAt(product.beta, onDevice, sizeof(T))},
          .run = [=](const LibraryDevice &device) {
            const auto scalar = [&](Operand operand, T onHost) {
              return onDevice ? *reinterpret_cast<const T *>(device.data(operand)) : onHost;
            };
            Run<T>(product, device).multiply(scalar(kAlpha, alpha), scalar(kBeta, beta));
          }};
}

} // namespace

LibraryWork workFor(const Product &product) {
  switch (product.c.type) {
  case CUDA_R_32F: return workIn<float>(product);
  case CUDA_R_64F: return workIn<double>(product);
  case CUDA_C_32F: return workIn<std::complex<float>>(product);
  case CUDA_C_64F: return workIn<std::complex<double>>(product);
  default: refuse("products of types other than float and double, real or complex");
  }
}

} // namespace cuweft::libs::sparse
