#include "ptx/error.h"

#include "ptx/bounds.h"

namespace cuweft::ptx {

std::string quote(std::string_view text) {
  constexpr size_t kLongest = 200;
  std::string shown = "'";
  for (const char c : text.substr(0, kLongest)) shown += c >= ' ' && c <= '~' ? c : '?';
  return shown + (text.size() > kLongest ? "...'" : "'");
}

void Limit::check(uint64_t amount, unsigned line) const {
  if (amount <= most) return;
  throw Error(line, std::string("too many ") + what + ": " + std::to_string(amount) +
                        ", where the limit is " + std::to_string(most));
}

} // namespace cuweft::ptx
