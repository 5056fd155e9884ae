#include "compiler/options.h"

#include <algorithm>
#include <deque>

#include "command/encoding.h"
#include "command/error.h"
#include "compiler/flags.h"
#include "support/settings.h"

namespace cuweft::compiler {
namespace {

// More than any build reads, so that a file that names itself ends in an error.
constexpr size_t kMaxOptionFiles = 256;

struct Extension {
  std::string_view text;
  Language language;
};

constexpr Extension kExtensions[] = {
    {".cu", Language::Cuda},    {".CU", Language::Cuda},      {".ptx", Language::Ptx},
    {".cpp", Language::Cpp},    {".cc", Language::Cpp},       {".cxx", Language::Cpp},
    {".c++", Language::Cpp},    {".C", Language::Cpp},        {".ii", Language::Cpp},
    {".c", Language::C},        {".o", Language::Linkable},   {".obj", Language::Linkable},
    {".a", Language::Linkable}, {".lib", Language::Linkable}, {".so", Language::Linkable},
};

struct Match {
  const Flag *flag;
  std::optional<std::string> value;
};

// nvcc gives each flag a long name after two dashes and a short one after one. We take either.
std::optional<Match> matchFlag(std::string_view word) {
  const bool twoDashes = word.starts_with("--");
  word.remove_prefix(twoDashes ? 2 : 1);
  const std::string_view name = word.substr(0, word.find('='));
  for (const Flag &flag : allFlags()) {
    if (name != flag.longName && name != flag.shortName) continue;
    if (name == word) return Match{&flag};
    if (flag.takes != Flag::Nothing) return Match{&flag, std::string(word.substr(name.size() + 1))};
  }
  if (word == "m64") return matchFlag("-m=64");
  if (twoDashes || word.empty()) return std::nullopt;
  // Other letters would swallow the host compiler's flags, such as -march=native and -Ofast.
  const bool joinsText = std::string_view("IDULlo").find(word[0]) != std::string_view::npos;
  const bool isNumber = word.find_first_not_of("0123456789", 1) == std::string_view::npos;
  for (const Flag &flag : allFlags())
    if (flag.shortName == word.substr(0, 1) && flag.takes != Flag::Nothing &&
        (joinsText || isNumber))
      return Match{&flag, std::string(word.substr(1))};
  if (word.starts_with("isystem")) return matchFlag("-isystem=" + std::string(word.substr(7)));
  return std::nullopt;
}

class Parser {
public:
  Parser(const Words &arguments, FileReader read)
      : pending_(arguments.begin(), arguments.end()), read_(read) {}

  Options parse() {
    while (!pending_.empty()) {
      const std::string word = take();
      if (word.starts_with('@'))
        readOptions(word.substr(1));
      else if (word.starts_with('-'))
        readFlag(word);
      else if (!word.empty())
        files_.push_back(word);
    }
    placeUnknownFlags();
    for (const std::string &file : files_) addInput(file);
    return std::move(static_cast<Options &>(request_));
  }

private:
  std::string take() {
    std::string word = std::move(pending_.front());
    pending_.pop_front();
    return word;
  }

  void readOptions(const Path &file) {
    request_.optionFiles.push_back(file);
    if (request_.optionFiles.size() > kMaxOptionFiles)
      throw Error("the options file '{}' leads back to itself", file.string());
    const Words words = splitWords(plainText(read_(file), file.string()));
    pending_.insert(pending_.begin(), words.begin(), words.end());
  }

  void readFlag(const std::string &word) {
    auto match = matchFlag(word);
    // Alone before another flag, -Werror is the host compiler's.
    const bool lacksKind = word == "-Werror" && (pending_.empty() || pending_[0].starts_with('-'));
    if (!match || lacksKind) return unknown_.push_back(word);

    const Flag &flag = *match->flag;
    if (!flag.apply) throw Error("{} is not supported: {}", word, flag.help);
    if (flag.takes == Flag::Nothing) return flag.apply(request_, {});
    if (!match->value && pending_.empty()) throw Error("{} needs a value", word);
    const std::string value = match->value ? *match->value : take();

    if (flag.takes == Flag::Truth && value != "true" && value != "false")
      throw Error("--{} is true or false, not '{}'", flag.longName, value);
    if (flag.takes == Flag::Options) {
      const Words files = splitList(value);
      std::for_each(files.rbegin(), files.rend(), [&](const Path &file) { readOptions(file); });
    } else if (flag.takes == Flag::List) {
      for (const std::string &item : splitList(value)) flag.apply(request_, item);
    } else {
      flag.apply(request_, value);
    }
  }

  void placeUnknownFlags() {
    if (unknown_.empty()) return;
    if (request_.forwardUnknownToCompiler)
      request_.hostArguments += unknown_;
    else if (request_.forwardUnknownToLinker)
      request_.linkerArguments += unknown_;
    else
      throw Error("unknown flag '{0}' (for the host compiler, write -Xcompiler {0})", unknown_[0]);
  }

  void addInput(const Path &path) {
    auto language = languageOf(path);
    if (request_.language && language != Language::Linkable) language = request_.language;
    // Its extension is reported later, because build systems probe with "-v NAME".
    request_.inputs.push_back({path, language.value_or(Language::Unknown)});
  }

  std::deque<std::string> pending_;
  FileReader read_;
  Request request_;
  Words files_, unknown_;
};

Words environmentWords(const char *name) { return splitWords(environmentValue(name).value_or("")); }

} // namespace

std::optional<Language> languageOf(const Path &path) {
  for (const auto &[text, language] : kExtensions)
    if (path.string().ends_with(text)) return language;
  if (path.filename().string().find(".so.") != std::string::npos) return Language::Linkable;
  return std::nullopt;
}

Options parseArguments(const Words &arguments, FileReader read) {
  return Parser(arguments, read).parse();
}

Options parseCommandLine(const Words &arguments) {
  const Words all = environmentWords(setting::kPrependFlags.name) + arguments +
                    environmentWords(setting::kAppendFlags.name);
  Options options = parseArguments(all);
  if (options.hostCompiler.empty())
    options.hostCompiler = setting::kHostCompiler.value().value_or("");
  return options;
}

std::string describeFlags() {
  std::string text = "Usage: nvcc [FLAG | FILE]...\n\n";
  std::string ignored = "\nAccepted without effect:";
  size_t column = ignored.size();
  for (const Flag &flag : allFlags()) {
    if (!flag.apply) continue;
    if (flag.help.empty()) {
      if (column + flag.shortName.size() > 96) {
        ignored += "\n ";
        column = 1;
      }
      ignored += fmt::format(" -{}", flag.shortName);
      column += flag.shortName.size() + 2;
      continue;
    }
    std::string names = fmt::format("-{}", flag.shortName);
    if (flag.longName != flag.shortName) names += fmt::format(", --{}", flag.longName);
    if (flag.takes != Flag::Nothing) names += flag.takes == Flag::Truth ? " true|false" : " VALUE";
    text += fmt::format("  {:<40} {}\n", names, flag.help);
  }
  return text + ignored + '\n';
}

} // namespace cuweft::compiler
