// What the CPU device and the cuweft-jit program say to each other over a socket.
#pragma once

#include "abi/device.h"
#include "abi/fields.h"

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

struct JitRequest {
  enum class Job : uint32_t {
    Prepare,  // The input is the module's PTX. If it is empty, it is that of the last such job.
    Optimise, // The input is the bitcode of a first tier.
    Continue, // Likewise, but what is wanted is the continuation for a loop (abi/bytecode.h).
  };
  struct Head {
    Job job;
    Variant variant;
    uint32_t loop;
    uint32_t budgetMilliseconds; // Of CPU time. With 0 there is no budget, nor one of memory.
  };

  Head head;
  std::string_view cpu, disabledOptimisations, kernel, input;

  std::string pack() const {
    return packFields({asBytes(head), cpu, disabledOptimisations, kernel, input});
  }

  // It refers to the message.
  static std::optional<JitRequest> unpack(std::string_view message) {
    const auto fields = unpackFields<5>(message);
    if (!fields || fields->front().size() != sizeof(Head)) return std::nullopt;
    const auto [head, cpu, disabled, kernel, input] = *fields;
    return JitRequest{valuesIn<Head>(head).front(), cpu, disabled, kernel, input};
  }
};

// Either a first tier or a shared object.
struct KernelCode {
  std::string bytecode; // A packed bytecode::Program.
  std::string bitcode;  // LLVM's, from which the bytecode was made.
  std::string object;   // As abi/kernel.h describes.
  std::string remark;   // Why there is no first tier, or no code at all.
};

struct JitReply {
  // The JIT ends after it has gone over a budget.
  enum class Outcome : uint32_t { Done, Refused, OverBudget };

  Outcome outcome = Outcome::Done;
  KernelCode code;

  std::string pack() const {
    return packFields({asBytes(outcome), code.bytecode, code.bitcode, code.object, code.remark});
  }

  static std::optional<JitReply> unpack(std::string_view message) {
    const auto fields = unpackFields<5>(message);
    if (!fields || fields->front().size() != sizeof(Outcome)) return std::nullopt;
    const auto text = [&](size_t index) { return std::string((*fields)[index]); };
    return JitReply{valuesIn<Outcome>(fields->front()).front(),
                    {text(1), text(2), text(3), text(4)}};
  }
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

inline bool sendMessage(int socket, std::string_view message) {
  const auto send = [&](const char *data, size_t size) {
    return ::send(socket, data, size, MSG_NOSIGNAL);
  };
  const uint64_t size = message.size();
  return detail::transferAll(reinterpret_cast<const char *>(&size), sizeof size, send) &&
         detail::transferAll(message.data(), message.size(), send);
}

inline std::optional<std::string> receiveMessage(int socket) {
  const auto receive = [&](char *data, size_t size) { return ::recv(socket, data, size, 0); };
  uint64_t size = 0;
  if (!detail::transferAll(reinterpret_cast<char *>(&size), sizeof size, receive))
    return std::nullopt;
  std::string message(size, '\0');
  if (!detail::transferAll(message.data(), size, receive)) return std::nullopt;
  return message;
}

} // namespace cuweft::abi
