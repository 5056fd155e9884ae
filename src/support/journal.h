// The temporary file through which a checked or profiled program hands its results to the command
// that reports them. Each record is appended in one write, so that processes can share the file,
// and a crash loses nothing.
#pragma once

#include <cstring>
#include <filesystem>
#include <functional>
#include <string>
#include <tuple>
#include <utility>
#include <variant>

namespace cuweft::journal {

// Passes the bytes of a value to `transfer`, which may read or overwrite them. A struct that is not
// trivially copyable lists its members in fields().
template <class T> void walk(T &value, const auto &transfer) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    transfer(reinterpret_cast<char *>(&value), sizeof value);
  } else if constexpr (requires { value.fields(); }) {
    std::apply([&](auto &...fields) { (walk(fields, transfer), ...); }, value.fields());
  } else {
    uint32_t size = value.size();
    walk(size, transfer);
    value.resize(size);
    if constexpr (std::is_same_v<T, std::string>)
      transfer(value.data(), size);
    else
      for (auto &element : value) walk(element, transfer);
  }
}

void appendBytes(std::string bytes);

// To the file that CUWEFT_JOURNAL names, or this rank's. Any thread may call.
template <class... Kinds> void append(std::variant<Kinds...> record) {
  std::string bytes(1, char(record.index()));
  std::visit(
      [&](auto &value) { walk(value, [&](char *data, size_t size) { bytes.append(data, size); }); },
      record);
  appendBytes(std::move(bytes));
}

// Calls use(bytes) for each whole record from the offset on, and returns where the next will be.
uint64_t readBytes(const std::filesystem::path &file, uint64_t offset,
                   const std::function<void(const char *)> &use);

// The same with use(record). `Record` is the variant that was appended.
template <class Record>
uint64_t read(const std::filesystem::path &file, uint64_t offset, const auto &use) {
  return readBytes(file, offset, [&](const char *bytes) {
    const size_t index = uint8_t(*bytes++);
    const auto take = [&](auto record) {
      walk(record, [&](char *data, size_t size) {
        std::memcpy(data, std::exchange(bytes, bytes + size), size);
      });
      use(std::move(record));
    };
    [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
      ((index == kIndex ? take(std::variant_alternative_t<kIndex, Record>()) : void()), ...);
    }(std::make_index_sequence<std::variant_size_v<Record>>());
  });
}

} // namespace cuweft::journal
