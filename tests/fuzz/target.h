// What a fuzz target and its driver, libFuzzer or replay.cpp, offer each other.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

// libFuzzer looks for the mutator among the program's visible symbols.
#pragma GCC visibility push(default)
extern "C" {
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);
}
#pragma GCC visibility pop

namespace cuweft::fuzz {

inline std::string_view textOf(const uint8_t *data, size_t size) {
  return {reinterpret_cast<const char *>(data), size};
}

// Hands a mutant back to the driver.
inline size_t deliver(std::string_view mutant, uint8_t *data, size_t room) {
  return mutant.copy(reinterpret_cast<char *>(data), room);
}

// The driver's own mutation, which knows nothing of the format.
inline std::string mutateBytes(std::string text) {
  constexpr size_t kGrowth = 32;
  const size_t size = text.size();
  text.resize(size + kGrowth);
  text.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t *>(text.data()), size, text.size()));
  return text;
}

// A broken promise is a finding, as a crash is.
inline void expect(bool holds, const char *promise, std::string_view detail = "") {
  if (holds) return;
  std::fprintf(stderr, "not so: %s\n%.*s\n", promise, int(detail.size()), detail.data());
  std::abort();
}

} // namespace cuweft::fuzz
