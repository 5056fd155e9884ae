// What the compiler driver and its plugin in Clang tell each other, besides flags.
#pragma once

#include <string_view>

namespace cuweft::compiler {

// Both sides of a source share a file of remedies. The plugin applies those that it finds there,
// and appends those that Clang's errors call for. The driver tries again whenever the file has
// grown. Each line starts with one of these.
inline constexpr std::string_view kEditLine = "edit "; // An edit of a token, for the plugin alone.
inline constexpr std::string_view kNoteLine = "note "; // What -v says of a remedy.
inline constexpr std::string_view kFlagLine = "flag "; // One more argument for Clang.
inline constexpr std::string_view kWideFileLine = "wide "; // A file to be converted to UTF-8.

// How the variables start that NVRTC adds, to learn which symbol an expression stands for.
inline constexpr std::string_view kNameHolder = "__cuweft_name_";

} // namespace cuweft::compiler
