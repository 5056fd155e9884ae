// What the commands share in reading their options, and in naming a program to run.
#pragma once

#include "compiler/program_cache.h"

#include <CLI/CLI.hpp>

namespace cuweft::cli {

// Throws Error, or after printing the help or the version a StepFailed with status 0.
void parse(CLI::App &app, const Words &words);

// Whether nvcc builds from a file of this name.
bool isSource(const std::string &word);
bool isScript(const std::string &word);

// What a command runs: FILE... [NVCC FLAG...] [-- ARGUMENT...], SCRIPT.py [-- ARGUMENT...], or
// [--] PROGRAM [ARGUMENT...].
class Target {
public:
  // The short options of NVIDIA's tools could not be told from nvcc's flags.
  enum class Options { AlsoAmongFlags, OnlyInFront };

  // Parses the app's options too.
  Target(CLI::App &app, const Words &words, Options options = Options::AlsoAmongFlags);

  // Builds the program if it is given as sources, and otherwise enters the toolkit's environment.
  // The command is good while this object lasts.
  Words build(const Words &moreFlags = {});
  bool outlastsUs() const { return !program_ || program_->isKept(); }
  // As the user wrote it.
  const Words &words() const { return words_; }

private:
  Words words_, sourcesAndFlags_, arguments_;
  std::optional<compiler::CachedProgram> program_;
};

} // namespace cuweft::cli
