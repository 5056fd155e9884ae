#include "check/report/formats.h"

#include "command/encoding.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace cuweft::check {
namespace {

// Relative, if the file lies in the working folder.
std::string shortPath(const std::string &file) {
  std::error_code ignored;
  const std::string relative = std::filesystem::proximate(file, ignored);
  return relative.empty() || relative.starts_with("..") ? file : relative;
}

std::string placeOf(const Location &location) {
  if (!location.line) return location.function.empty() ? "cuweft" : location.function;
  const std::string place = fmt::format("{}:{}", shortPath(location.file), location.line);
  return location.column ? fmt::format("{}:{}", place, location.column) : place;
}

std::optional<std::string> textAt(const Location &location) {
  const std::vector<std::string> lines = plainLinesOf(location.file);
  if (!location.line || location.line > lines.size()) return std::nullopt;
  return lines[location.line - 1];
}

// What stands under the line up to its column, with its tabs.
std::string indentUnder(const std::string &text, uint32_t column) {
  std::string indent = text.substr(0, column ? column - 1 : text.find_first_not_of(" \t"));
  std::ranges::replace_if(indent, [](char letter) { return letter != '\t'; }, ' ');
  return indent;
}

std::string jsonString(std::string_view text) {
  std::string result = "\"";
  for (const unsigned char letter : text)
    if (letter == '"' || letter == '\\')
      result += {'\\', char(letter)};
    else if (letter < ' ')
      result += fmt::format("\\u{:04x}", letter);
    else
      result += char(letter);
  return result + '"';
}

std::string uriOf(const std::string &file) {
  const std::string path = shortPath(file);
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const unsigned char letter : path)
    uri += std::isalnum(letter) || std::string_view("/-._~").find(letter) != std::string_view::npos
               ? std::string(1, letter)
               : fmt::format("%{:02X}", letter);
  return uri;
}

// A JSON array of those items for which `format` gives any text.
std::string listOf(const auto &items, const auto &format, std::string_view separator = ", ") {
  std::vector<std::string> texts;
  for (const auto &item : items)
    if (std::string text = format(item); !text.empty()) texts.push_back(std::move(text));
  return fmt::format("[{}]", fmt::join(texts, separator));
}

std::string jsonOf(const Finding &finding) {
  const auto locationOf = [](const Location &location) {
    return fmt::format(R"({{"file": {}, "line": {}, "column": {}, "function": {}, "label": {}}})",
                       jsonString(location.file), location.line, location.column,
                       jsonString(location.function), jsonString(location.label));
  };
  return fmt::format(R"({{"kind": "{}", "message": {}, "help": {}, "locations": {}}})",
                     nameOf(finding.kind), jsonString(finding.message), jsonString(finding.help),
                     listOf(finding.locations, locationOf));
}

std::string sarifOf(std::span<const Location> locations) {
  return listOf(locations, [](const Location &location) {
    const std::string message =
        fmt::format(R"("message": {{"text": {}}})", jsonString(location.label));
    if (!location.line) return std::string();
    return fmt::format(
        R"({{"physicalLocation": {{"artifactLocation": {{"uri": {}}}, "region": {{"startLine": {}, "startColumn": {}}}}}, {}}})",
        jsonString(uriOf(location.file)), location.line, std::max(location.column, 1U), message);
  });
}

std::string sarifOf(const Finding &finding) {
  const std::span locations = finding.locations;
  const size_t primary = std::min<size_t>(locations.size(), 1);
  return fmt::format(
      R"({{"ruleId": "{}", "level": "{}", "message": {{"text": {}}}, "locations": {}, "relatedLocations": {}}})",
      nameOf(finding.kind), finding.isNote ? "note" : "error",
      jsonString(finding.message + "\nhelp: " + finding.help), sarifOf(locations.first(primary)),
      sarifOf(locations.subspan(primary)));
}

} // namespace

std::string toText(const Finding &finding, bool inColour) {
  constexpr std::string_view kBold = "1", kRed = "1;31", kGreen = "1;32", kCyan = "1;36";
  const auto paint = [&](std::string_view colour, std::string_view text) {
    return inColour ? fmt::format("\33[{}m{}\33[0m", colour, text) : std::string(text);
  };
  std::string text = fmt::format(
      "{}: {} {} [{}]\n",
      paint(kBold, placeOf(finding.locations.empty() ? Location() : finding.locations[0])),
      finding.isNote ? paint(kCyan, "note:") : paint(kRed, "error:"), paint(kBold, finding.message),
      nameOf(finding.kind));
  for (const Location &location : finding.locations) {
    const std::optional<std::string> line = textAt(location);
    const bool labelsLine = line && &location == finding.locations.data();
    if (!labelsLine)
      text += fmt::format("{}: {} {}\n", paint(kBold, placeOf(location)), paint(kCyan, "note:"),
                          location.label);
    if (line) text += fmt::format("{:5} | {}\n", location.line, *line);
    if (labelsLine || (line && location.column))
      text += fmt::format("      | {}{}\n", indentUnder(*line, location.column),
                          paint(kGreen, labelsLine ? "^ " + location.label : "^"));
  }
  return text + fmt::format("{} {}\n", paint(kCyan, "help:"), finding.help);
}

std::string toJson(std::span<const Finding> findings) {
  const auto list = [&](bool ofNotes) {
    return listOf(
        findings,
        [&](const Finding &finding) { return finding.isNote == ofNotes ? jsonOf(finding) : ""; },
        ",\n  ");
  };
  return fmt::format("{{\"version\": 1,\n \"findings\": {},\n \"notes\": {}}}\n", list(false),
                     list(true));
}

std::string toSarif(std::span<const Finding> findings) {
  return fmt::format(
      R"({{"version": "2.1.0", "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "runs": [{{
 "tool": {{"driver": {{"name": "cuweft check", "version": "{}", "rules": {}}}}},
 "results": {}}}]}}
)",
      CUWEFT_VERSION,
      listOf(kKindNames,
             [](std::string_view name) { return fmt::format(R"({{"id": "{}"}})", name); }),
      listOf(findings, [](const Finding &finding) { return sarifOf(finding); }, ",\n  "));
}

} // namespace cuweft::check
