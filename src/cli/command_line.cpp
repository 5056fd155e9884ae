#include "cli/command_line.h"

#include "cli/environment.h"
#include "command/error.h"
#include "command/process.h"
#include "compiler/flags.h"
#include "support/environment.h"

#include <condition_variable>
#include <thread>
#include <unistd.h>

namespace cuweft::cli {
namespace {

// Returns as soon as it is asked to stop.
void explainLongBuild(const std::stop_token &stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, std::chrono::seconds(2), [] { return false; });
  if (!stop.stop_requested() && isatty(STDERR_FILENO)) printMessage("building the program");
}

bool isFlag(const std::string &word) { return word.starts_with('-'); }

bool takesNextWord(const std::string &word) {
  const std::string name = word.substr(std::min(word.find_first_not_of('-'), word.size()));
  return isFlag(word) && std::ranges::any_of(compiler::allFlags(), [&](const compiler::Flag &flag) {
           return flag.takes != compiler::Flag::Nothing &&
                  (flag.shortName == name || flag.longName == name);
         });
}

std::string findPython() {
  for (const char *name : {"python", "python3"})
    if (findProgram(name)) return name;
  throw Error("a script needs python or python3 on the PATH");
}

// As in `cuweft run a.cu 5`.
void refuseStrayArgument(const std::string &command, const Words &words) {
  if (std::ranges::any_of(
          words, [](auto &word) { return word.starts_with("-x") || word.starts_with("--x"); }))
    return;
  for (auto word = words.begin(); word < words.end();
       word += 1 + (takesNextWord(*word) && word + 1 != words.end()))
    if (!isFlag(*word) && !isSource(*word))
      throw Error(
          "'{}' is no source file; the program's own arguments go after --, as in: {} {} -- {}",
          *word, command, joinWords({words.begin(), word}), joinWords({word, words.end()}));
}

} // namespace

void parse(CLI::App &app, const Words &words) try {
  app.parse(Words(words.rbegin(), words.rend()));
  for (const CLI::Option *option : app.get_options())
    if (std::ranges::count(option->results(), "--"))
      throw Error("{} needs a value", option->get_name());
} catch (const CLI::Success &done) {
  throw StepFailed{app.exit(done)};
} catch (const CLI::ParseError &error) {
  throw Error("{}; see {} --help", error.what(), app.get_name());
}

bool isSource(const std::string &word) {
  return word.starts_with('@') || compiler::languageOf(word);
}

bool isScript(const std::string &word) { return word.ends_with(".py") && !isFlag(word); }

Target::Target(CLI::App &app, const Words &words, Options options) {
  const std::string name = app.get_name();
  app.footer(fmt::format("After the options comes what to run:\n"
                         "  {0} [OPTIONS] FILE... [NVCC FLAG...] [-- ARGUMENT...]\n"
                         "  {0} [OPTIONS] SCRIPT.py [-- ARGUMENT...]\n"
                         "  {0} [OPTIONS] [--] PROGRAM [ARGUMENT...]",
                         name));
  for (CLI::Option *option : app.get_options()) // As in -o=report.
    if (!option->get_snames().empty() && option->get_expected_min())
      option->transform(
          [](const std::string &value) { return value.substr(value.starts_with('=')); });
  parse(*app.allow_extras()->prefix_command(), words);
  words_ = app.remaining();
  const bool isMarked = !words_.empty() && words_[0] == "--";
  if (isMarked) words_.erase(words_.begin());
  if (words_.empty())
    throw Error("{0} needs a .cu file, a Python script or a program; see {0} --help", name);

  const bool isAmongFlags = options == Options::AlsoAmongFlags && !isMarked;
  if (isFlag(words_[0]) &&
      !(isAmongFlags &&
        std::any_of(words_.begin(), std::ranges::find(words_, "--"),
                    [](auto &word) { return isFlag(word) ? word == "-x" : isSource(word); })))
    throw Error("{0} has no option {1}; see {0} --help", name,
                words_[0].substr(0, words_[0].find('=')));
  if (isScript(words_[0]) && (exists(Path(words_[0])) || !findProgram(words_[0]))) {
    if (!exists(Path(words_[0]))) throw Error("there is no file '{}'", words_[0]);
    arguments_ = Words{findPython()} + words_;
    if (words_.size() > 1 && words_[1] == "--") arguments_.erase(arguments_.begin() + 2);
    return;
  }
  const bool isProgram = findProgram("./" + words_[0]) && !isSource(words_[0]);
  if (!isFlag(words_[0]) && !isSource(words_[0]) &&
      (isProgram || findProgram(words_[0]) || !exists(Path(words_[0])))) {
    arguments_ = words_;
    if (!findProgram(words_[0]) && isProgram) arguments_[0].insert(0, "./");
    if (isAmongFlags && arguments_.size() > 1 && arguments_[1] == "--")
      arguments_.erase(arguments_.begin() + 1);
    return;
  }
  if (isAmongFlags) {
    parse(*app.prefix_command(false), words);
    words_ = app.remaining();
  }
  const auto dashes = std::ranges::find(words_, "--");
  sourcesAndFlags_.assign(words_.begin(), dashes);
  arguments_.assign(dashes + (dashes != words_.end()), words_.end());
  if (isSource(words_[0]) || isFlag(words_[0])) refuseStrayArgument(name, sourcesAndFlags_);
}

Words Target::build(const Words &moreFlags) {
  if (sourcesAndFlags_.empty()) return enterEnvironment(), arguments_;
  const std::jthread notice(explainLongBuild);
  return Words{program_.emplace(sourcesAndFlags_ + moreFlags).path()} + arguments_;
}

} // namespace cuweft::cli
