// fuzz_TARGET MUTANTS PATH...: stands in for libFuzzer. It gives the target each file, or each file
// of a folder, and then that many seeded mutants of them.
#include "target.h"

#include <csignal>
#include <filesystem>
#include <fstream>
#include <random>
#include <set>
#include <sstream>
#include <unistd.h>
#include <vector>

namespace {

std::mt19937 generator(1); // NOLINT(bugprone-random-generator-seed): the same mutants every run
std::string current;

void showCurrentInput(int signal) {
  std::ignore = write(STDERR_FILENO, current.data(), current.size());
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

uint8_t *bytesOf(std::string &text) { return reinterpret_cast<uint8_t *>(text.data()); }

void test(std::string input) {
  current = "The input was:\n" + input;
  LLVMFuzzerTestOneInput(bytesOf(input), input.size());
}

} // namespace

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t) {
  if (size == 0) return 0;
  const size_t place = generator() % size;
  data[place] = generator() % 2 ? data[generator() % size] : generator();
  return generator() % 8 ? size : place;
}

int main(int count, char **arguments) {
  namespace fs = std::filesystem;
  std::set<fs::path> files;
  for (int i = 2; i < count; ++i)
    if (fs::is_directory(arguments[i]))
      files.insert(fs::directory_iterator(arguments[i]), fs::directory_iterator());
    else
      files.insert(arguments[i]);
  cuweft::fuzz::expect(!files.empty(), "usage: fuzz_TARGET MUTANTS PATH...");
  for (const int signal : {SIGABRT, SIGSEGV, SIGILL, SIGFPE}) std::signal(signal, showCurrentInput);

  std::vector<std::string> inputs;
  for (const fs::path &path : files) {
    const std::ifstream file(path, std::ios::binary);
    cuweft::fuzz::expect(file.is_open(), "the input can be read", path.native());
    test(inputs.emplace_back((std::ostringstream() << file.rdbuf()).str()));
  }
  for (int mutants = std::stoi(arguments[1]); mutants > 0; --mutants) {
    std::string mutant = inputs[generator() % inputs.size()];
    for (unsigned steps = 1 + generator() % 4; steps > 0; --steps) {
      const size_t size = mutant.size();
      mutant.resize(2 * size + 1024);
      mutant.resize(LLVMFuzzerCustomMutator(bytesOf(mutant), size, mutant.size(), generator()));
    }
    test(std::move(mutant));
  }
}
