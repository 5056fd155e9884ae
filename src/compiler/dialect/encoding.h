// Sources that Windows editors have saved as "Unicode".
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cuweft::compiler {

// The name of the encoding if the text is UTF-16 or UTF-32, which compilers do not read.
std::optional<std::string> wideEncodingOf(std::string_view text);

// Nothing if the text is not valid in that encoding.
std::optional<std::string> toUtf8(std::string text, const std::string &encoding);

// The contents of a file of settings, as UTF-8 with LF and no byte-order mark. Throws Error, which
// names the file, if they are no text.
std::string plainText(std::string contents, std::string_view file);

} // namespace cuweft::compiler
