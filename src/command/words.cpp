#include "command/words.h"

#include <algorithm>
#include <cctype>
#include <sstream>

#include "command/error.h"
#include "support/environment.h"

namespace cuweft {
namespace {

bool isSpecialInQuotes(char c) { return c == '"' || c == '\\' || c == '$' || c == '`'; }

} // namespace

Words &operator+=(Words &words, const Words &more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

Words operator+(Words words, const Words &more) {
  words += more;
  return words;
}

Words splitWords(std::string_view text) {
  Words words;
  bool inWord = false;
  char quote = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const char next = at + 1 < text.size() ? text[at + 1] : '\0';
    if (c == '\\' && next == '\n') {
      ++at;
      continue;
    }
    if (!quote && std::isspace(static_cast<unsigned char>(c))) {
      inWord = false;
      continue;
    }
    if (!inWord) words.emplace_back();
    inWord = true;
    if (c == '\\' && next && (!quote || (quote == '"' && isSpecialInQuotes(next))))
      words.back() += text[++at];
    else if (quote && c == quote)
      quote = 0;
    else if (!quote && (c == '"' || c == '\''))
      quote = c;
    else
      words.back() += c;
  }
  if (quote) throw Error("no closing quote in: {}", text);
  return words;
}

Words splitList(std::string_view text) {
  Words items(1);
  bool quoted = false;
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (text.substr(at).starts_with("\\,")) {
      items.back() += text[++at];
      continue;
    }
    if (c == '"') quoted = !quoted;
    if (!quoted) depth += int(c == '(' || c == '[') - int(c == ')' || c == ']');
    if (c == ',' && !quoted && depth <= 0)
      items.emplace_back();
    else
      items.back() += c;
  }
  std::erase(items, "");
  return items;
}

Words pathList(const char *variable) {
  Words folders;
  std::istringstream list{std::string(environmentValue(variable).value_or(""))};
  for (std::string folder; std::getline(list, folder, ':');)
    folders.push_back(folder.empty() ? "." : folder);
  return folders;
}

std::string joinWords(const Words &words) {
  const auto isPlain = [](unsigned char c) {
    return std::isalnum(c) || c >= 0x80 ||
           std::string_view("+,-./:=@_").find(c) != std::string::npos;
  };
  std::string text;
  for (const std::string &word : words) {
    if (!text.empty()) text += ' ';
    if (!word.empty() && std::ranges::all_of(word, isPlain)) {
      text += word;
      continue;
    }
    text += '"';
    for (const char c : word) {
      if (isSpecialInQuotes(c)) text += '\\';
      text += c;
    }
    text += '"';
  }
  return text;
}

bool startsWithAny(std::string_view word, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return word.starts_with(prefix); });
}

} // namespace cuweft
