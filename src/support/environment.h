// The settings that every part of cuweft reads from the environment in the same way.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace cuweft {

// The variable's value, unless it is unset or empty.
std::optional<std::string_view> environmentValue(const char *name);

// Whether the variable, a list separated by commas, has this word.
bool environmentLists(const char *name, std::string_view word);

// Writes "cuweft: MESSAGE" as one line on stderr.
void printMessage(std::string_view message);

// The same for advice about the user's program, which CUWEFT_HINTS=0 turns off.
void printHint(std::string_view message);

// CUWEFT_CACHE, or else cuweft's folder in the user's cache. It need not exist.
std::optional<std::filesystem::path> cacheRoot();

} // namespace cuweft
