#include "command/encoding.h"

#include <iconv.h>
#include <unistd.h>

#include <optional>
#include <sstream>

#include "command/error.h"
#include "command/files.h"

namespace cuweft {
namespace {

constexpr std::string_view kUtf32Marks[] = {{"\xff\xfe\0\0", 4}, {"\0\0\xfe\xff", 4}};

// iconv reads the order of the bytes from the mark. Text that it cannot convert comes back as it
// is.
std::string fromMarkedText(std::string text) {
  const bool isUtf32 = text.starts_with(kUtf32Marks[0]) || text.starts_with(kUtf32Marks[1]);
  if (!isUtf32 && !text.starts_with("\xff\xfe") && !text.starts_with("\xfe\xff")) return text;
  iconv_t converter = iconv_open("UTF-8", isUtf32 ? "UTF-32" : "UTF-16");
  if (converter == iconv_t(-1)) return text;
  std::string converted(2 * text.size(), '\0');
  char *from = text.data(), *to = converted.data();
  size_t left = text.size(), room = converted.size();
  iconv(converter, &from, &left, &to, &room);
  iconv_close(converter);
  return left ? text : converted.substr(0, converted.size() - room);
}

std::optional<std::string> asPlainText(std::string contents) {
  std::string text = fromMarkedText(std::move(contents));
  if (text.find('\0') != std::string::npos) return std::nullopt;
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  std::string plain;
  for (size_t at = 0; at < text.size(); ++at)
    if (text.compare(at, 2, "\r\n") != 0) plain += text[at] == '\r' ? '\n' : text[at];
  return plain;
}

} // namespace

bool isWide(std::string_view text) { return text.substr(0, 4).find('\0') != std::string::npos; }

std::string plainText(std::string contents, std::string_view file) {
  if (auto text = asPlainText(std::move(contents))) return std::move(*text);
  throw Error("'{}' is not a text file, or is UTF-16 or UTF-32 without a byte-order mark: save it "
              "as UTF-8",
              file);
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
