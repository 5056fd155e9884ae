// Text as editors save it: with any line ends, and perhaps as Windows' "Unicode".
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cuweft {

// The name of the encoding if the text is UTF-16 or UTF-32, which compilers do not read.
std::optional<std::string> wideEncodingOf(std::string_view text);

// A file's contents as UTF-8, with LF and no byte-order mark. Nothing if they are no text.
std::optional<std::string> asPlainText(std::string contents);

// The same, but throws Error, which names the file.
std::string plainText(std::string contents, std::string_view file);

// For quoting a source. There are none if it cannot be read.
std::vector<std::string> plainLinesOf(const std::string &file);

} // namespace cuweft
