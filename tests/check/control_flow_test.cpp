// Which loads the checker takes for polls, and which loops for waits that could be deadlocks.
#include "analysis/control_flow.h"

#include <algorithm>
#include <gtest/gtest.h>

namespace cuweft::analysis {
namespace {

// Of the one volatile load or mbarrier test in the body.
Polling pollingIn(const std::string &body) {
  const ptx::Module module = ptx::parse(R"(.version 8.7 .target sm_90 .address_size 64
    .visible .entry k() {
      .reg .pred p, late; .reg .u32 seen, count, limit; .reg .u64 flag, frame;)" +
                                        body + "\ndone: ret; }");
  const ptx::Function &kernel = *module.findKernel("k");
  const auto load = std::ranges::find_if(kernel.body, [](const ptx::Instruction &each) {
    return each.mnemonic->has("volatile") || each.mnemonic->has("try_wait");
  });
  return findPolls(kernel).at(load - kernel.body.begin());
}

const std::string kLook = "ld.volatile.u32 seen, [flag]; setp.eq.u32 p, seen, 0;";

TEST(Polling, ABareLoopWaits) {
  EXPECT_EQ(pollingIn("again:" + kLook + "@p bra again;"), Polling::Waits);
}

TEST(Polling, ALoopWaitsInWhateverOrderItsBlocksLie) {
  EXPECT_EQ(pollingIn("bra test; pause: nanosleep.u32 9; bra test; test:" + kLook +
                      "@p bra pause; bra done;"),
            Polling::Waits);
}

TEST(Polling, AJumpBackNeedNotMakeALoop) {
  EXPECT_EQ(pollingIn("bra test; rare: bra done; test:" + kLook + "@p bra rare;"), Polling::No);
}

TEST(Polling, AValueMayPassThroughTheStack) {
  EXPECT_EQ(pollingIn(R"(again: ld.volatile.u32 seen, [flag]; st.u32 [frame+8], seen;
                         ld.u32 limit, [frame+8]; setp.eq.u32 p, limit, 0; @p bra again;)"),
            Polling::Waits);
}

TEST(Polling, BackingOffIsStillWaiting) {
  EXPECT_EQ(
      pollingIn("again: shl.b32 count, count, 1; nanosleep.u32 count;" + kLook + "@p bra again;"),
      Polling::Waits);
}

TEST(Polling, ASearchMayEndByItself) {
  EXPECT_EQ(pollingIn(R"(again: add.u32 count, count, 1; setp.eq.u32 p, count, limit;
                         @p st.u32 [flag], 1;)" +
                      kLook + "@p bra again;"),
            Polling::MayGiveUp);
}

TEST(Polling, SoMayALoopThatReadsTheClock) {
  EXPECT_EQ(pollingIn("again: mov.u32 count, %clock; setp.gt.u32 p, count, limit; @p bra done;" +
                      kLook + "@p bra again;"),
            Polling::MayGiveUp);
}

TEST(Polling, AWaitAtAnMbarrierMayBackOffByTheClockButNotEndByIt) {
  const std::string loop = R"(again: mov.u32 count, %clock; setp.gt.u32 late, count, limit;
                              mbarrier.try_wait.parity.shared.b64 p, [seen], 0; @p bra done;)";
  EXPECT_EQ(pollingIn(loop + "@late nanosleep.u32 9; bra again;"), Polling::Waits);
  EXPECT_EQ(pollingIn(loop + "@!late bra again;"), Polling::MayGiveUp);
}

} // namespace
} // namespace cuweft::analysis
