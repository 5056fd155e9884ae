// What the CPU device and the cuweft-jit program say to each other over a socket.
//
// A request is the fields variant, CPU, disabled optimisations, kernel name and PTX; an empty PTX
// means that of the last request. A reply is an error message, empty on success, and the object.
#pragma once

#include "abi/device.h"

#include <cerrno>
#include <optional>
#include <string>
#include <string_view>
#include <sys/socket.h>

namespace cuweft::abi {

enum class ExecutorChoice : uint32_t {
  Any,
  Warp,
  Thread,
  Debug, // The thread executor, as abi/debugger.h describes.
};

// What a kernel is specialised for. Its bytes are part of the cache key, so it has no padding.
struct Variant {
  static constexpr Dim3 kAnyBlock{0, 0, 0};

  Dim3 block = kAnyBlock;
  ExecutorChoice executor = ExecutorChoice::Any;
  uint32_t hasClusters = false;
  uint32_t reachesHost = false; // See cpu::View.
  uint32_t stackBytes = 1024;
  uint32_t observedEvents = 0; // An EventSet.

  friend bool operator==(const Variant &, const Variant &) = default;
};

namespace detail {

template <class Byte, class Transfer> bool transferAll(Byte *data, size_t size, Transfer transfer) {
  while (size) {
    const ssize_t count = transfer(data, size);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    data += count;
    size -= count;
  }
  return true;
}

} // namespace detail

inline bool sendField(int socket, std::string_view field) {
  const auto send = [&](const char *data, size_t size) {
    return ::send(socket, data, size, MSG_NOSIGNAL);
  };
  const uint64_t size = field.size();
  return detail::transferAll(reinterpret_cast<const char *>(&size), sizeof size, send) &&
         detail::transferAll(field.data(), field.size(), send);
}

inline std::optional<std::string> receiveField(int socket) {
  const auto receive = [&](char *data, size_t size) { return ::recv(socket, data, size, 0); };
  uint64_t size = 0;
  if (!detail::transferAll(reinterpret_cast<char *>(&size), sizeof size, receive))
    return std::nullopt;
  std::string field(size, '\0');
  if (!detail::transferAll(field.data(), size, receive)) return std::nullopt;
  return field;
}

} // namespace cuweft::abi
