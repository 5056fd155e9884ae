#include "prof/report/json.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>

namespace cuweft::prof {
namespace {

// Removes the first character of the text, or else one byte that is not UTF-8.
uint32_t takeCharacter(std::string_view &text) {
  constexpr uint32_t kReplacement = 0xfffd, kLeast[] = {0, 0, 0x80, 0x800, 0x10000};
  const uint8_t first = text[0];
  text.remove_prefix(1);
  const unsigned length = std::countl_one(first);
  if (length == 0) return first;
  if (length == 1 || length > 4 || length > text.size() + 1) return kReplacement;
  uint32_t code = first & 0x7f >> length;
  for (const char byte : text.substr(0, length - 1)) {
    if ((byte & 0xc0) != 0x80) return kReplacement;
    code = code << 6 | (byte & 0x3f);
  }
  text.remove_prefix(length - 1);
  return code < kLeast[length] || code > 0x10ffff || code >> 11 == 0xd800 >> 11 ? kReplacement
                                                                                : code;
}

} // namespace

Json::Json(std::string_view value) : text_("\"") {
  while (!value.empty()) {
    const uint32_t code = takeCharacter(value);
    if (code >= 0x10000)
      text_ += fmt::format("\\u{:04x}\\u{:04x}", 0xd800 + ((code - 0x10000) >> 10),
                           0xdc00 + (code & 0x3ff));
    else if (code < ' ' || code > '~' || code == '"' || code == '\\' || code == '<')
      text_ += fmt::format("\\u{:04x}", code);
    else
      text_ += char(code);
  }
  text_ += '"';
}

Json::Json(double value) : text_(std::isfinite(value) ? fmt::format("{}", value) : "null") {}

Json Json::object(const Members &members) {
  Json result;
  result.text_ = "{";
  for (const char *separator = ""; const auto &[name, value] : members) {
    result.text_ += fmt::format("{}{}: {}", separator, Json(name).text_, value.text_);
    separator = ", ";
  }
  result.text_ += '}';
  return result;
}

Json Json::array(const std::vector<Json> &elements) {
  Json result;
  result.text_ = "[";
  for (const char *separator = ""; const Json &element : elements) {
    result.text_.append(separator).append(element.text_);
    separator = element.text_.starts_with('{') ? ",\n" : ", ";
  }
  result.text_ += ']';
  return result;
}

} // namespace cuweft::prof
