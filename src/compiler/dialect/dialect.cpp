#include "compiler/dialect/dialect.h"

#include <algorithm>
#include <unistd.h>
#include <utility>

#include <fmt/core.h>

#include "command/encoding.h"
#include "command/toolkit.h"
#include "compiler/dialect/remedies.h"
#include "support/toolkit_layout.h"

namespace cuweft::compiler {
namespace {

bool holds(std::string_view text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

bool anyMessage(const std::vector<Diagnostic> &diagnostics, std::string_view part) {
  return std::ranges::any_of(diagnostics, [&](auto &each) { return holds(each.message, part); });
}

bool belongsToSystem(const std::string &file) {
  return startsWithAny(
      file, {"/usr/include/", "/usr/lib/", toolkitPath(toolkit::kIncludeFolder).string()});
}

// An error inside a macro may need mending where the macro is used, or in any macro on the way.
std::vector<Location> placesOf(const Diagnostic &diagnostic) {
  std::vector<Location> places = {diagnostic.location};
  for (const auto &[location, message] : diagnostic.notes) {
    if (!message.starts_with("expanded from macro")) break;
    places.push_back(location);
  }
  return places;
}

// The error for a byte-order mark has the file's name in its message.
std::string fileOf(const Diagnostic &diagnostic) {
  const std::string_view message = diagnostic.message, before = "byte order mark detected in '";
  const size_t start = message.find(before);
  if (start == std::string::npos) return diagnostic.location.file;
  return std::string(message.substr(0, message.rfind('\'')).substr(start + before.size()));
}

// Clang counts those as lines, and the remedies would not.
bool endsLinesWithReturns(std::string_view text) {
  return std::ranges::adjacent_find(text, [](char first, char second) {
           return first == '\r' && second != '\n';
         }) != text.end();
}

} // namespace

std::optional<std::string> Dialect::currentText(const std::string &file) const {
  if (const auto copy = copies_.find(file); copy != copies_.end()) return readFile(copy->second);
  if (belongsToSystem(file) || access(file.c_str(), R_OK) || !is_regular_file(Path(file)))
    return std::nullopt;
  return readFile(file);
}

void Dialect::keep(const std::string &file, const std::string &text) {
  writeFile(copies_[file] = scratch_.newFile("mended"), text);
}

bool Dialect::convertToPlainText(const std::vector<Diagnostic> &diagnostics) {
  std::set<std::string> files;
  for (const Diagnostic &diagnostic : diagnostics) files.insert(fileOf(diagnostic));
  bool converted = false;
  for (const std::string &file : files) {
    const auto text = currentText(file);
    if (!text || !(wideEncodingOf(*text) || endsLinesWithReturns(*text))) continue;
    if (const auto plain = asPlainText(*text)) {
      keep(file, *plain);
      converted = true;
    }
  }
  return converted;
}

bool Dialect::mend(const std::vector<Diagnostic> &diagnostics) {
  if (convertToPlainText(diagnostics)) return true;

  // Makefiles ask for C++11 and 14, with which the Thrust of CUDA 11 and 12 was content.
  if (!raisesStandard_ && anyMessage(diagnostics, "CCCL_IGNORE_DEPRECATED_CPP_DIALECT"))
    return raisesStandard_ = true;

  std::map<std::string, SourceText> sources;
  const auto siteOf = [&](const Location &place) -> Site {
    if (!sources.contains(place.file)) {
      auto text = currentText(place.file);
      if (!text) return {};
      sources.emplace(place.file, std::move(*text));
    }
    SourceText &source = sources.at(place.file);
    return {&source, source.offsetOf(place.line, place.column)};
  };

  for (const Diagnostic &diagnostic : diagnostics) {
    const auto noted = [&](std::string_view part) {
      std::vector<Site> sites;
      for (const auto &[location, message] : diagnostic.notes)
        if (holds(message, part)) sites.push_back(siteOf(location));
      return sites;
    };
    for (const auto &[message, remedy] : allRemedies()) {
      if (!diagnostic.isError && message != kSplitFunctionWarning) continue;
      if (!holds(diagnostic.message, message)) continue;
      for (const Location &place : placesOf(diagnostic))
        if (const Site site = siteOf(place); site.source)
          remedy({diagnostic, *site.source, site.offset, noted});
    }
  }

  bool mended = false;
  for (const auto &[file, source] : sources)
    if (const std::string text = source.edited(); text != source.text()) {
      keep(file, text);
      mended = true;
    }
  const bool soughtSplitFunctions = std::exchange(seeksSplitFunctions_, false);
  if (mended) return true;

  if (!soughtSplitFunctions && anyMessage(diagnostics, kUndefinedError))
    return seeksSplitFunctions_ = true;
  if (dropsUnusedFunctions_) return false;

  // The last resort, since it makes errors of some correct declarations.
  return dropsUnusedFunctions_ = std::ranges::any_of(diagnostics, [](const Diagnostic &diagnostic) {
           return diagnostic.message.starts_with("reference to __host__") &&
                  diagnostic.message.ends_with("in __host__ __device__ function");
         });
}

Words Dialect::forHost(Words command) const {
  if (raisesStandard_) command += {"-std=gnu++17"};
  for (const auto &[file, copy] : copies_)
    command += {"-Xclang", "-remap-file", "-Xclang", file + ';' + copy.string()};
  return command;
}

Words Dialect::forDevice(Words command) const {
  if (seeksSplitFunctions_) {
    std::erase(command, "-w");
    command += {"-Wnvcc-compat"};
  }
  // A function for both sides may call host code as long as no kernel calls it. Clang agrees if it
  // need not compile the function for other files.
  if (dropsUnusedFunctions_)
    command += {"-D__host__=__attribute__((host, internal_linkage))", "-Wno-ignored-attributes"};
  return forHost(command);
}

void Dialect::showOriginals(std::vector<Diagnostic> &diagnostics) {
  for (Diagnostic &diagnostic : diagnostics) {
    const std::string key = fmt::format("{}:{}:{}", diagnostic.location.file,
                                        diagnostic.location.line, diagnostic.message);
    if (copies_.empty())
      originals_.emplace(key, diagnostic.text);
    else if (const auto original = originals_.find(key); original != originals_.end())
      diagnostic.text = original->second;
  }
}

} // namespace cuweft::compiler
