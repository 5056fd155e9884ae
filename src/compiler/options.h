// What an nvcc command line asks for.
#pragma once

#include <cstdint>
#include <optional>

#include "command/files.h"
#include "command/words.h"
#include "compiler/architecture.h"

namespace cuweft::compiler {

enum class Goal : uint8_t {
  Program, // Or a shared library.
  Run,
  Archive,
  DeviceLink,
  Object,
  Ptx,
  HostSource,
  Preprocessed,
  Dependencies,
  // These read no input.
  Help,
  Version,
  ListCodes,
  ListArchitectures,
};

enum class Language : uint8_t { Cuda, Cpp, C, Ptx, Linkable, Unknown };

struct Input {
  Path path;
  Language language;
};

struct DeviceOptions {
  std::vector<Architecture> architectures;
  bool relocatable = false;
  bool debug = false;
  bool optimiseDebug = false;
  bool lineInfo = false;
  bool keepFunctions = false;
  bool checkPtx = true;
  bool hiddenEntities = true, staticTemplateStubs = true;
  unsigned maxRegisters = 0; // Zero sets no limit.
  bool fastMath = false;
  // What is not set follows fastMath.
  std::optional<bool> flushToZero, preciseDivision, preciseSquareRoot, fuseMultiplyAdd;
  Words clangArguments;
};

struct DependencyOptions {
  bool wanted = false; // Beside another goal.
  bool systemHeaders = true;
  bool phonyTargets = false;
  std::string file, target;
};

struct Options {
  Goal goal = Goal::Program;
  std::vector<Input> inputs;
  std::vector<Path> optionFiles;
  Path output, outputFolder;
  std::string ptxExtension = ".ptx";

  Words preprocessor;  // -I, -D and their like, for every source.
  Words cudaArguments; // For Clang, on both sides of a CUDA source.
  std::string standard = "c++17";
  DeviceOptions device;
  DependencyOptions dependencies;

  std::string hostCompiler, archiver = "ar";
  Words hostArguments, archiverArguments;

  bool shared = false;
  bool partialLink = false;
  std::string runtime = "static";
  Words linkerArguments, libraryFolders, libraries;
  Words runArguments;

  bool verbose = false;
  bool dryRun = false;
  bool keep = false;
  Path keepFolder;
};

// Going by its name. Nothing if nvcc takes no such file.
std::optional<Language> languageOf(const Path &path);

using FileReader = std::string (*)(const Path &);

// Reads nvcc's arguments, and the files of more arguments that they name. Throws Error.
Options parseArguments(const Words &arguments, FileReader read = readFile);

// The same with NVCC_PREPEND_FLAGS, NVCC_APPEND_FLAGS and NVCC_CCBIN.
Options parseCommandLine(const Words &arguments);

// What --help prints.
std::string describeFlags();

} // namespace cuweft::compiler
