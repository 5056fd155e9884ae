// A file of suppressions is refused by name, or can be matched against findings.
#include "check/report/suppressions.h"
#include "command/error.h"
#include "target.h"

#include <random>

using namespace cuweft;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const std::string text(fuzz::textOf(data, size));
  check::Suppressions suppressions;
  try {
    suppressions.parse(text, "rules");
  } catch (const Error &error) {
    const std::string_view message = error.what();
    fuzz::expect(message.starts_with("rules:") || message.starts_with("'rules'"),
                 "an error names the file", message);
    return 0;
  }
  // The last location has names as odd as the patterns.
  const std::string odd = text.substr(size - std::min<size_t>(size, 100));
  suppressions.match(
      {.kind = check::Kind::Race,
       .locations = {
           {.file = "/src/vendor/bfs.cu", .function = "void graph::visit<int>(int*)", .line = 41},
           {},
           {.file = odd, .function = odd}}});
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  std::minstd_rand random(seed);
  if (random() % 8) return LLVMFuzzerMutate(data, size, room);
  std::string text(fuzz::textOf(data, size));
  text.append("\n").append(check::kKindNames[random() % std::size(check::kKindNames)]);
  return fuzz::deliver(text + ' ' + fuzz::mutateBytes("*[a-c]?.cu:1"), data, room);
}
