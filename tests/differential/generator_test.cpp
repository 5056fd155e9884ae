#include "kernel.h"
#include "shrink.h"

#include "ptx/module.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace cuweft::differential {
namespace {

constexpr uint64_t kSeeds = 100;

size_t lineCount(const std::string &text) { return std::ranges::count(text, '\n'); }

TEST(Generator, SeedDecidesTheKernel) {
  EXPECT_EQ(toPtx(generateKernel(7)), toPtx(generateKernel(7)));
  EXPECT_NE(toText(generateKernel(7).routines.back().code),
            toText(generateKernel(8).routines.back().code));
}

TEST(Generator, LaunchIsReadBackFromThePtx) {
  const Kernel kernel = generateKernel(3);
  const std::optional<Launch> launch = launchOf(toPtx(kernel));
  ASSERT_TRUE(launch);
  EXPECT_EQ(launch->grid, kernel.launch.grid);
  EXPECT_EQ(launch->block, kernel.launch.block);
  EXPECT_EQ(launch->numbers, kernel.launch.numbers);
  EXPECT_EQ(launch->outputBytes, kernel.launch.outputBytes);
  EXPECT_FALSE(launchOf("// launch 1: grid 1 1\n"));
}

TEST(Generator, FewSeedsReachEveryConstruct) {
  std::string all;
  for (uint64_t seed = 1; seed <= kSeeds; ++seed) all += toPtx(generateKernel(seed));
  for (const char *word : {"brx.idx",        "$tangle",     "exit",
                           "bar.red",        "shfl.sync",   "vote.sync",
                           "match.any",      "redux.sync",  "ld.shared",
                           "st.local.v4",    "red.global",  "call (",
                           ".callprototype", "div.s32",     "fma.rn.f64",
                           "cvt.s32.s8",     "cp.async.ca", "cp.async.bulk.tensor",
                           "cp.reduce",      "wgmma"})
    EXPECT_NE(all.find(word), std::string::npos) << word;
}

TEST(Generator, DropsExactlyOneBarrier) {
  unsigned dropped = 0;
  for (uint64_t seed = 1; seed <= kSeeds; ++seed) {
    Kernel kernel = generateKernel(seed);
    const size_t before = lineCount(toPtx(kernel));
    const bool drops = dropNeededBarrier(kernel);
    EXPECT_EQ(lineCount(toPtx(kernel)), before - drops);
    dropped += drops;
  }
  EXPECT_GT(dropped, kSeeds / 10);
}

TEST(Shrink, KeepsTheFailureAndLittleElse) {
  const auto shuffles = [](const Kernel &kernel) {
    const std::string text = toPtx(kernel);
    EXPECT_NO_THROW(ptx::parse(text)) << text;
    return mentions(text, "shfl");
  };
  size_t before = 0, after = 0;
  for (uint64_t seed = 1; seed <= kSeeds; ++seed) {
    const Kernel kernel = generateKernel(seed);
    if (!shuffles(kernel)) continue;
    const Kernel small = shrink(kernel, shuffles);
    EXPECT_TRUE(shuffles(small));
    before += lineCount(toPtx(kernel));
    after += lineCount(toPtx(small));
  }
  EXPECT_LT(4 * after, before);
}

} // namespace
} // namespace cuweft::differential
