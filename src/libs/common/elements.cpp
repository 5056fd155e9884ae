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

template <class T> T nearest(Number value) {
  using Limits = std::numeric_limits<T>;
  if constexpr (std::is_integral_v<T>)
    return T(fmin(fmax(nearbyint(value.real()), Limits::min()), Limits::max()));
  else if constexpr (std::is_floating_point_v<T>)
    return T(value.real());
  else
    return T(value);
}

template <class T> constexpr ElementType plain(cudaDataType code, char prefix = 0) {
  return {code, sizeof(T), prefix,
          [](const std::byte *element) { return Number(read<T>(element)); },
          [](std::byte *element, Number value) { write(element, nearest<T>(value)); }};
}

template <class Format> constexpr ElementType narrow(cudaDataType code) {
  return {code, sizeof(uint16_t), 0,
          [](const std::byte *element) { return Number(Format::decode(read<uint16_t>(element))); },
          [](std::byte *element, Number value) {
            write<uint16_t>(element, Format::encode(value.real()));
          }};
}

constexpr ElementType kTypes[] = {
    plain<float>(CUDA_R_32F, 's'),
    plain<double>(CUDA_R_64F, 'd'),
    plain<std::complex<float>>(CUDA_C_32F, 'c'),
    plain<std::complex<double>>(CUDA_C_64F, 'z'),
    plain<int8_t>(CUDA_R_8I),
    plain<int32_t>(CUDA_R_32I),
    plain<int64_t>(CUDA_R_64I),
    narrow<__cuweft::HalfFormat>(CUDA_R_16F),
    narrow<__cuweft::Bfloat16Format>(CUDA_R_16BF),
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

} // namespace cuweft::libs
