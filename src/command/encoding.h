// Text as editors save it: with any line ends, and perhaps as Windows' "Unicode".
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cuweft {

// Whether a source starts as UTF-16 and UTF-32 do, with a NUL in its first letter.
bool isWide(std::string_view text);

// A file's contents as UTF-8, with LF. UTF-16 and UTF-32 are converted if they have a byte-order
// mark. Throws Error, which names the file.
std::string plainText(std::string contents, std::string_view file);

// For quoting a source. There are none if it cannot be read.
std::vector<std::string> plainLinesOf(const std::string &file);

} // namespace cuweft
