#include "check/base/finding.h"

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace cuweft::check {
namespace {

constexpr uint32_t kVersion = 2;

// A finding is a run of fields, each ended by a zero byte.
struct Writer {
  std::string text;

  void field(const std::string &value) { text.append(value).push_back('\0'); }
  void field(auto number) { field(std::to_string(uint64_t(number))); }
  void length(const auto &list) { field(list.size()); }
};

struct Reader {
  std::string_view text;
  bool isCutShort = false;

  void field(std::string &value) {
    const size_t end = text.find('\0');
    isCutShort |= end == std::string_view::npos;
    value = isCutShort ? "" : text.substr(0, end);
    text.remove_prefix(isCutShort ? text.size() : end + 1);
  }
  template <class Number> void field(Number &number) {
    std::string digits;
    field(digits);
    uint64_t value = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
    number = Number(value);
  }
  void length(auto &list) {
    size_t size = 0;
    field(size);
    list.resize(std::min(size, text.size()));
  }
};

void transfer(auto &stream, auto &finding) {
  const auto fields = [&](auto &...values) { (stream.field(values), ...); };
  fields(finding.kind, finding.message, finding.help, finding.isNote, finding.isFromDriver,
         finding.count, finding.bytes, finding.precedence.launch, finding.precedence.cluster,
         finding.precedence.thread);
  stream.length(finding.locations);
  for (auto &location : finding.locations) {
    fields(location.label, location.file, location.function, location.line, location.column);
    stream.length(location.stack);
    for (auto &frame : location.stack) fields(frame.object, frame.offset);
  }
}

} // namespace

std::optional<Kind> kindNamed(std::string_view name) {
  const auto *found = std::ranges::find(kKindNames, name);
  return found == std::end(kKindNames) ? std::nullopt : std::optional(Kind(found - kKindNames));
}

std::string serialise(const Finding &finding) {
  Writer writer;
  writer.field(kVersion);
  transfer(writer, finding);
  return writer.text;
}

std::vector<Finding> deserialise(std::string_view text) {
  std::vector<Finding> findings;
  for (Reader reader{text}; !reader.text.empty();) {
    uint32_t version = 0;
    Finding finding;
    reader.field(version);
    transfer(reader, finding);
    if (reader.isCutShort) break;
    if (version != kVersion || size_t(finding.kind) >= std::size(kKindNames))
      throw std::runtime_error("the program's findings come from another version of cuweft");
    findings.push_back(std::move(finding));
  }
  return findings;
}

} // namespace cuweft::check
