// Each file in lowerings/ has a few lines of PTX and, under a rule, the code that they become. It
// is named after the optimisation that it shows, and its first line gives the block's size and any
// others that it needs. All the rest are off. UPDATE=1 rewrites what is under the rule.
#include "jit/ir/call_graph.h"
#include "jit/ir/passes.h"
#include "jit/native/vector_unit.h"
#include "jit/pipeline.h"
#include "kernel_text.h"
#include "ptx/module.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>

#include <fstream>
#include <sstream>

namespace cuweft::jit {
namespace {

constexpr llvm::StringLiteral kRule = "----\n";

// Without what a reader would skip: alignments, attributes, metadata, the context's layout and
// long constants.
std::string abridged(llvm::StringRef line) {
  static const std::pair<llvm::Regex, const char *> kEdits[] = {
      {llvm::Regex("(, align [0-9]+|, ![a-z._]+ ![0-9]+| #[0-9]+| +; preds.*)"), ""},
      {llvm::Regex("(internal |inbounds |nuw |nsw |nneg |disjoint |samesign )"), ""},
      {llvm::Regex("%context, i64 [0-9]+"), "%context, FIELD"},
      {llvm::Regex("align [0-9]+ dereferenceable\\([0-9]+\\) "), ""},
      {llvm::Regex("<((i[0-9]+ [-a-z0-9]+, ){4})(i[0-9]+ [-a-z0-9]+, ){4,}"), "<\\1..., "},
  };
  std::string text = line.str();
  for (const auto &[pattern, replacement] : kEdits)
    while (pattern.match(text)) text = pattern.sub(replacement, text);
  return text;
}

std::string lower(llvm::StringRef source, const Options &options, bool splits) {
  const auto [functions, body] =
      source.contains("// body\n") ? source.split("// body\n") : std::pair("", source);
  const std::string bitcode =
      prepare(ptx::parse(kernelWith(body.str(), functions.str())), "k", options).bitcode;
  llvm::LLVMContext context;
  const auto module = cantFail(llvm::parseBitcodeFile({bitcode, "k"}, context));
  runPasses(*module, "function(instcombine<no-verify-fixpoint>,early-cse,simplifycfg,adce)");
  std::string printed, text;
  for (llvm::Function &function : definitionsOf(*module)) {
    if (splits) fitToVectorUnit(function, {.lanes = 16, .registers = 4}, options);
    for (llvm::Instruction &instruction : instructions(function)) instruction.setName("");
    llvm::raw_string_ostream(printed) << function;
  }
  for (const llvm::StringRef line : llvm::split(printed, '\n'))
    if (!line.empty() && !line.starts_with(";")) text += abridged(line) + '\n';
  return text;
}

class LoweringText : public testing::TestWithParam<std::string_view> {};

TEST_P(LoweringText, IsAsItsFileSays) {
  const std::string name(GetParam()), path = CUWEFT_LOWERINGS "/" + name + ".txt";
  const auto file = llvm::MemoryBuffer::getFile(path);
  ASSERT_TRUE(file) << "each optimisation needs a file such as " << path;
  const auto [source, expected] = (*file)->getBuffer().split(kRule);

  Options options;
  options.disable("all");
  std::istringstream heading(source.split('\n').first.str());
  std::string word;
  heading >> word >> word >> options.variant.block.x >> options.variant.block.y;
  options.variant.block.z = 1;
  const auto enable = [&](std::string_view one) {
    options.disabled.reset(std::ranges::find(optimisationNames(), one) -
                           optimisationNames().begin());
  };
  while (heading >> word) enable(word);
  const bool splits = name == "narrow-stretches";
  const std::string without = lower(source, options, splits);
  enable(name);
  const std::string with = lower(source, options, splits);

  EXPECT_NE(with, without) << "the file does not show the optimisation";
  if (std::getenv("UPDATE"))
    std::ofstream(path) << (source + kRule + with).str();
  else
    EXPECT_EQ(with, expected.str());
}

INSTANTIATE_TEST_SUITE_P(Optimisations, LoweringText,
                         testing::ValuesIn(optimisationNames().begin(), optimisationNames().end()));

} // namespace
} // namespace cuweft::jit
