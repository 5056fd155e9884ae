#include "compiler/diagnostics.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <set>
#include <utility>

namespace cuweft::compiler {
namespace {

std::string withoutColours(std::string_view text) {
  std::string plain;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\x1b')
      at = std::min(text.find('m', at), text.size());
    else
      plain += text[at];
  }
  return plain;
}

// Takes ":NUMBER" off the end.
std::optional<unsigned> takeNumber(std::string_view &text) {
  const size_t colon = text.rfind(':');
  unsigned number = 0;
  if (colon == std::string_view::npos ||
      std::from_chars(text.begin() + colon + 1, text.end(), number).ptr != text.end())
    return std::nullopt;
  text = text.substr(0, colon);
  return number;
}

Location parseLocation(std::string_view text) {
  const auto column = takeNumber(text);
  const auto line = takeNumber(text);
  return column && line ? Location{std::string(text), *line, *column} : Location{};
}

struct Heading {
  std::string_view severity;
  Location location;
  std::string message;
};

// As in "a.cu:3:7: error: message". Excerpts of the source start with a space.
std::optional<Heading> parseHeading(const std::string &line) {
  if (line.starts_with(' ')) return std::nullopt;
  const std::string padded = ": " + line;
  std::optional<Heading> heading;
  size_t earliest = std::string_view::npos;
  for (const std::string_view severity : {"error", "fatal error", "warning", "note"}) {
    const size_t at = padded.find(": " + std::string(severity) + ": ");
    if (at >= earliest) continue;
    earliest = at;
    heading = {severity, at ? parseLocation(std::string_view(line).substr(0, at - 2)) : Location{},
               padded.substr(at + severity.size() + 4)};
  }
  return heading;
}

bool isTally(const std::string &line) {
  return line.find_first_not_of("0123456789") > 0 &&
         line.find(" generated") != std::string_view::npos &&
         line.find(':') == std::string_view::npos;
}

} // namespace

std::vector<Diagnostic> parseDiagnostics(std::string_view output) {
  std::vector<Diagnostic> diagnostics;
  std::string includeStack; // It comes before the heading that it belongs to.
  while (!output.empty()) {
    const std::string_view text = output.substr(0, output.find('\n'));
    output.remove_prefix(std::min(text.size() + 1, output.size()));
    const std::string line = withoutColours(text);
    if (line.empty() || isTally(line)) continue;
    includeStack.append(text).push_back('\n');
    if (line.starts_with("In file included from ")) continue;

    const auto heading = parseHeading(line);
    if (heading && heading->severity != "note")
      diagnostics.push_back({heading->location, heading->message});
    else if (diagnostics.empty())
      diagnostics.emplace_back();
    diagnostics.back().text += std::exchange(includeStack, {});
  }
  return diagnostics;
}

std::string formatDistinct(const std::vector<Diagnostic> &diagnostics) {
  std::set<std::string> seen;
  std::string text;
  for (const Diagnostic &diagnostic : diagnostics)
    if (seen.insert(withoutColours(diagnostic.text)).second) text += diagnostic.text;
  // The code that ends the last colour is at the start of the line that was left out.
  if (text.find('\x1b') != std::string_view::npos) text += "\x1b[0m";
  return text;
}

} // namespace cuweft::compiler
