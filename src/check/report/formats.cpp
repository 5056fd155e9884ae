#include "check/report/formats.h"

#include "command/encoding.h"
#include "support/json.h"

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

std::string uriOf(const std::string &file) {
  const std::string path = shortPath(file);
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const unsigned char letter : path)
    uri += std::isalnum(letter) || std::string_view("/-._~").find(letter) != std::string_view::npos
               ? std::string(1, letter)
               : fmt::format("%{:02X}", letter);
  return uri;
}

Json jsonOf(const Finding &finding) {
  const auto locationOf = [](const Location &location) -> Json {
    return {{"file", location.file},
            {"line", location.line},
            {"column", location.column},
            {"function", location.function},
            {"label", location.label}};
  };
  return {{"kind", nameOf(finding.kind)},
          {"message", finding.message},
          {"help", finding.help},
          {"locations", jsonArray(finding.locations, locationOf)}};
}

Json sarifOf(const Location &location) {
  const Json region = {{"startLine", location.line},
                       {"startColumn", std::max(location.column, 1U)}};
  return {{"physicalLocation",
           {{"artifactLocation", {{"uri", uriOf(location.file)}}}, {"region", region}}},
          {"message", {{"text", location.label.empty() ? "here" : location.label}}}};
}

Json resultOf(const Finding &finding, const std::string &program) {
  Json primary = Json::array(), related = Json::array();
  for (const Location &location : finding.locations) {
    if (!location.line) continue;
    Json place = sarifOf(location);
    if (!primary.empty()) place["id"] = related.size() + 1; // No two may be equal.
    (primary.empty() ? primary : related).push_back(place);
  }
  if (primary.empty())
    primary.push_back(sarifOf({"build with -lineinfo to see the line", program, "", 1}));
  return {{"ruleId", nameOf(finding.kind)},
          {"level", finding.isNote ? "note" : "error"},
          {"message", {{"text", finding.message + "\nhelp: " + finding.help}}},
          {"locations", primary},
          {"relatedLocations", related}};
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

std::string toJson(const Results &results) {
  Json report = {{"version", 1}, {"findings", Json::array()}, {"notes", Json::array()}};
  for (const Finding &finding : results.findings)
    report[finding.isNote ? "notes" : "findings"].push_back(jsonOf(finding));
  report["unchecked"] = jsonArray(results.gaps, [](Gap gap) { return kGapTexts[size_t(gap)]; });
  return textOf(report, 1) + '\n';
}

std::string toSarif(const Results &results, const std::string &program) {
  const Json rules =
      jsonArray(kKindNames, [](std::string_view name) { return Json{{"id", name}}; });
  const Json tool = {{"name", "cuweft check"}, {"version", CUWEFT_VERSION}, {"rules", rules}};
  const Json run = {{"tool", {{"driver", tool}}},
                    {"results", jsonArray(results.findings, [&](const Finding &finding) {
                       return resultOf(finding, program);
                     })}};
  return textOf({{"version", "2.1.0"},
                 {"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                 {"runs", Json::array({run})}},
                1) +
         '\n';
}

} // namespace cuweft::check
