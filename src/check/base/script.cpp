#include "check/base/script.h"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <filesystem>
#include <map>
#include <mutex>
#include <sstream>
#include <unistd.h>

namespace cuweft::check {
namespace {

struct Script {
  int signal, stacks;
  std::vector<std::string> libraryFolders;
  std::mutex mutex;
  std::map<std::pair<std::string, uint32_t>, Location> lines;
};
std::atomic<Script *> followed = nullptr;

// faulthandler writes any letter outside ASCII as \xe9, \u4e2d or \U0001f600.
std::string unescaped(std::string_view text) {
  std::u32string letters;
  for (size_t at = 0; at < text.size(); ++at) {
    const size_t kind = text[at] == '\\' ? std::string_view("xuU").find(text.substr(at + 1, 1)) : 3;
    const size_t digits = kind < 3 ? 2 << kind : 0;
    const std::string number(digits ? text.substr(std::min(at + 2, text.size()), digits) : "");
    letters += digits ? char32_t(std::strtoul(number.c_str(), nullptr, 16)) : char32_t(text[at]);
    at += digits ? digits + 1 : 0;
  }
  // Python keeps a byte that is no UTF-8 as a lone surrogate.
  std::string bytes;
  for (const char32_t letter : letters)
    bytes += (letter & ~0xffU) == 0xdc00
                 ? std::string(1, char(letter))
                 : std::filesystem::path(std::u32string(1, letter)).string();
  return bytes;
}

} // namespace

std::optional<Location> findUsersLine(std::string_view stack,
                                      std::span<const std::string> libraryFolders) {
  constexpr std::string_view kFile = "  File \"", kLine = "\", line ", kFunction = " in ";
  std::istringstream frames{std::string(stack)};
  for (std::string frame; std::getline(frames, frame);) {
    const size_t line = frame.rfind(kLine), function = frame.find(kFunction, line);
    if (!frame.starts_with(kFile) || function == std::string::npos) continue;
    const std::string file = unescaped(frame.substr(kFile.size(), line - kFile.size()));
    const auto holdsFile = [&](const std::string &folder) { return file.starts_with(folder); };
    if (file.starts_with('<') || std::ranges::any_of(libraryFolders, holdsFile)) continue;
    return Location{.file = std::filesystem::absolute(file).lexically_normal(),
                    .function = unescaped(frame.substr(function + kFunction.size())),
                    .line = uint32_t(std::strtoul(&frame[line + kLine.size()], nullptr, 10)),
                    .language = Language::Python};
  }
  return std::nullopt;
}

void followScript(int signal, int stacks, std::string_view libraryFolders) {
  auto *script = new Script{signal, stacks};
  std::istringstream folders{std::string(libraryFolders)};
  for (std::string folder; std::getline(folders, folder);) script->libraryFolders.push_back(folder);
  followed = script;
}

bool isScript() { return followed != nullptr; }

const Location *scriptLine() {
  Script *script = followed;
  if (!script) return nullptr;
  const std::scoped_lock lock(script->mutex);
  lseek(script->stacks, 0, SEEK_SET);
  raise(script->signal);
  std::string stack(std::max<off_t>(lseek(script->stacks, 0, SEEK_CUR), 0), '\0');
  if (pread(script->stacks, stack.data(), stack.size(), 0) <= 0) return nullptr;
  const std::optional<Location> found = findUsersLine(stack, script->libraryFolders);
  return found ? &script->lines.try_emplace({found->file, found->line}, *found).first->second
               : nullptr;
}

} // namespace cuweft::check
