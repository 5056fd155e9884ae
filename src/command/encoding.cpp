#include "command/encoding.h"

#include <iconv.h>
#include <unistd.h>

#include <sstream>

#include "command/error.h"
#include "command/files.h"

namespace cuweft {
namespace {

std::optional<std::string> toUtf8(std::string text, const std::string &encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (converter == iconv_t(-1)) return std::nullopt;
  std::string converted(2 * text.size(), '\0');
  char *from = text.data(), *to = converted.data();
  size_t left = text.size(), room = converted.size();
  iconv(converter, &from, &left, &to, &room);
  iconv_close(converter);
  if (left) return std::nullopt;
  converted.resize(converted.size() - room);
  return converted;
}

} // namespace

std::optional<std::string> wideEncodingOf(std::string_view text) {
  using namespace std::string_view_literals;
  // A source starts with a byte-order mark, or else with ASCII, for which '?' stands here.
  constexpr std::pair<std::string_view, const char *> kStarts[] = {
      {"\xff\xfe\0\0"sv, "UTF-32LE"}, {"\0\0\xfe\xff"sv, "UTF-32BE"}, {"\xff\xfe"sv, "UTF-16LE"},
      {"\xfe\xff"sv, "UTF-16BE"},     {"?\0?\0"sv, "UTF-16LE"},       {"\0?\0?"sv, "UTF-16BE"}};
  std::string start(text.substr(0, 4));
  for (char &c : start)
    if (c != 0 && !(c & 0x80)) c = '?';
  for (const auto &[pattern, encoding] : kStarts)
    if (start.starts_with(pattern)) return encoding;
  return std::nullopt;
}

std::optional<std::string> asPlainText(std::string contents) {
  const auto encoding = wideEncodingOf(contents);
  std::optional<std::string> text =
      encoding ? toUtf8(std::move(contents), *encoding) : std::move(contents);
  if (!text || text->find('\0') != std::string::npos) return std::nullopt;
  if (text->starts_with("\xEF\xBB\xBF")) text->erase(0, 3);
  std::string plain;
  for (size_t at = 0; at < text->size(); ++at)
    if (text->compare(at, 2, "\r\n") != 0) plain += (*text)[at] == '\r' ? '\n' : (*text)[at];
  return plain;
}

std::string plainText(std::string contents, std::string_view file) {
  if (auto text = asPlainText(std::move(contents))) return std::move(*text);
  throw Error("'{}' is not a text file", file);
}

std::vector<std::string> plainLinesOf(const std::string &file) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored) || access(file.c_str(), R_OK)) return {};
  std::istringstream text(asPlainText(readFile(file)).value_or(""));
  std::vector<std::string> lines;
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  return lines;
}

} // namespace cuweft
