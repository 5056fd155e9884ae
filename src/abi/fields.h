// Joins strings of bytes into one, for the JIT's messages and the entries of the code cache.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cuweft::abi {

template <class T> std::string_view asBytes(std::span<const T> values) {
  return {reinterpret_cast<const char *>(values.data()), values.size_bytes()};
}
template <class T> std::string_view asBytes(const std::vector<T> &values) {
  return asBytes(std::span(values));
}
template <class T> std::string_view asBytes(const T &value) {
  return asBytes(std::span(&value, 1));
}

template <class T> std::vector<T> valuesIn(std::string_view bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  bytes.copy(reinterpret_cast<char *>(values.data()), values.size() * sizeof(T));
  return values;
}

// Each field follows its size.
inline std::string packFields(std::initializer_list<std::string_view> fields) {
  std::string packed;
  for (const std::string_view field : fields)
    packed.append(asBytes(uint64_t{field.size()})).append(field);
  return packed;
}

// Nothing unless there are just that many.
template <size_t kCount>
std::optional<std::array<std::string_view, kCount>> unpackFields(std::string_view packed) {
  std::array<std::string_view, kCount> fields;
  for (std::string_view &field : fields) {
    uint64_t size = 0;
    if (packed.size() < sizeof size) return std::nullopt;
    std::memcpy(&size, packed.data(), sizeof size);
    if (size > packed.size() - sizeof size) return std::nullopt;
    field = packed.substr(sizeof size, size);
    packed.remove_prefix(sizeof size + size);
  }
  return packed.empty() ? std::optional(fields) : std::nullopt;
}

} // namespace cuweft::abi
