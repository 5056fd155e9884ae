// Command lines as lists of words, and as text.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace cuweft {

using Words = std::vector<std::string>;

Words &operator+=(Words &words, const Words &more);
Words operator+(Words words, const Words &more);

// Splits at white space, honouring quotes and backslashes as a shell does.
Words splitWords(std::string_view text);

// Splits a flag's value at the commas that are not quoted, bracketed or escaped.
Words splitList(std::string_view text);

// The folders in a variable such as PATH. An empty one is the present folder.
Words pathList(const char *variable);

// The text that a shell would split into these words.
std::string joinWords(const Words &words);

bool startsWithAny(std::string_view word, std::initializer_list<std::string_view> prefixes);

} // namespace cuweft
