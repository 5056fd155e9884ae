#include "libs/common/elements.h"

#include <cuweft/float/format.h>

#include <algorithm>
#include <cstring>

namespace cuweft::libs {
namespace {

template <class T> T read(const std::byte *element) {
  T value;
  memcpy(&value, element, sizeof value);
  return value;
}

template <class T> void write(std::byte *element, T value) {
  memcpy(element, &value, sizeof value);
}

// How one real number is stored.
template <class T> struct Plain {
  using Bits = T;
  static double decode(T bits) { return bits; }
  static T encode(double value) {
    using Limits = std::numeric_limits<T>;
    if constexpr (std::is_integral_v<T>)
      value = fmin(fmax(nearbyint(value), Limits::min()), Limits::max());
    return T(value);
  }
};
struct Half : __cuweft::HalfFormat {
  using Bits = uint16_t;
};
struct Bfloat16 : __cuweft::Bfloat16Format {
  using Bits = uint16_t;
};

template <class Format> constexpr ElementType real(cudaDataType code, char prefix = 0) {
  using Bits = Format::Bits;
  return {
      code,
      code,
      sizeof(Bits),
      prefix,
      [](const std::byte *element) { return Number(Format::decode(read<Bits>(element))); },
      [](std::byte *element, Number value) { write<Bits>(element, Format::encode(value.real())); }};
}

template <class Format>
constexpr ElementType complex(cudaDataType code, cudaDataType part, char prefix = 0) {
  using Bits = Format::Bits;
  return {code,
          part,
          2 * sizeof(Bits),
          prefix,
          [](const std::byte *element) {
            return Number(Format::decode(read<Bits>(element)),
                          Format::decode(read<Bits>(element + sizeof(Bits))));
          },
          [](std::byte *element, Number value) {
            write<Bits>(element, Format::encode(value.real()));
            write<Bits>(element + sizeof(Bits), Format::encode(value.imag()));
          }};
}

constexpr ElementType kTypes[] = {
    real<Plain<float>>(CUDA_R_32F, 's'),
    real<Plain<double>>(CUDA_R_64F, 'd'),
    real<Plain<int8_t>>(CUDA_R_8I),
    real<Plain<uint16_t>>(CUDA_R_16U),
    real<Plain<int32_t>>(CUDA_R_32I),
    real<Plain<int64_t>>(CUDA_R_64I),
    real<Half>(CUDA_R_16F),
    real<Bfloat16>(CUDA_R_16BF),
    complex<Plain<float>>(CUDA_C_32F, CUDA_R_32F, 'c'),
    complex<Plain<double>>(CUDA_C_64F, CUDA_R_64F, 'z'),
    complex<Plain<int8_t>>(CUDA_C_8I, CUDA_R_8I),
    complex<Half>(CUDA_C_16F, CUDA_R_16F),
    complex<Bfloat16>(CUDA_C_16BF, CUDA_R_16BF),
};

} // namespace

const ElementType &elementType(cudaDataType code) {
  const auto *type = std::ranges::find(kTypes, code, &ElementType::code);
  if (type == std::end(kTypes)) refuse("matrices of cudaDataType " + std::to_string(code));
  return *type;
}

void convert(const LibraryDevice &device, const View &to, const View &from, int64_t rows,
             int64_t columns) {
  forEachElement(device, rows, columns,
                 [&](int64_t row, int64_t column) { to.set(row, column, from(row, column)); });
}

HostMatrix::HostMatrix(const ElementType &type, int64_t rows, int64_t columns)
    : bytes_(std::make_unique<std::byte[]>(type.bytes * rows * columns)) {
  static_cast<View &>(*this) = {&type, bytes_.get(), std::max<int64_t>(rows, 1)};
}

HostMatrix::HostMatrix(const LibraryDevice &device, const ElementType &type, const View &original,
                       int64_t rows, int64_t columns)
    : HostMatrix(type, rows, columns) {
  convert(device, *this, original, rows, columns);
}

} // namespace cuweft::libs
