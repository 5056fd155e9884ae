// Facts about kernels whose code is too long to show whole, as lowering_texts_test.cpp does.
#include "abi/observation.h"
#include "jit/pipeline.h"
#include "kernel_text.h"
#include "ptx/module.h"

#include <gtest/gtest.h>

namespace cuweft::jit {
namespace {

class Code {
public:
  explicit Code(const std::string &ptx, const Options &options) {
    optimise(prepare(ptx::parse(ptx), "k", options).bitcode, std::nullopt, options,
             {[](std::string_view stage) { return stage == "optimised"; },
              [&](std::string_view, const std::string &text) { text_ = text; }});
  }
  explicit Code(const std::string &body, abi::Dim3 block = {256})
      : Code(kernelWith(body), {.variant = {.block = block}}) {}

  size_t count(std::string_view part) const {
    size_t found = 0;
    for (size_t at = text_.find(part); at != std::string::npos; at = text_.find(part, at + 1))
      ++found;
    return found;
  }
  bool gathers() const { return count("weft.gather") || count("weft.scatter"); }
  bool isScheduled() const { return count("scheduled"); }

private:
  std::string text_;
};

std::string refusalOf(const std::string &ptx, const Options &options) {
  try {
    prepare(ptx::parse(ptx), "k", options);
  } catch (const Refusal &refusal) {
    return refusal.what();
  }
  return "";
}

constexpr char kRecursive[] = R"(
  .func (.reg .u32 r) down(.reg .u32 v) {
    .reg .pred p; mov.u32 r, 1; setp.eq.u32 p, v, 0; @p ret;
    sub.u32 r, v, 1; call (r), down, (r); mul.lo.u32 r, r, v; ret; })";

TEST(Lowering, ALoadFromOneAddressIsScalar) {
  const Code code(
      "ld.global.u32 a, [data]; mad.wide.u32 address, x, 4, data; st.global.u32 [address], a;");
  EXPECT_EQ(code.count("load <"), 0U);
  EXPECT_FALSE(code.gathers());
}

TEST(Lowering, ABranchThatWholeWarpsTakeNeedsNoMask) {
  const Code code("setp.ge.u32 p, x, 64; @p ret; mad.wide.u32 address, x, 4, data; st.global.u32 "
                  "[address], x;");
  EXPECT_EQ(code.count("<32 x i1>"), 0U);
}

TEST(Lowering, AShuffleByAConstantIsAPermutation) {
  const Code code(R"(mad.wide.u32 address, x, 4, data; ld.global.u32 a, [address];
                     shfl.sync.bfly.b32 a, a, 1, 31, -1; st.global.u32 [address], a;)");
  EXPECT_EQ(code.count("<i32 1, i32 0, i32 3, i32 2,"), 1U);
  EXPECT_FALSE(code.isScheduled());
}

TEST(Scheduling, ABarrierAfterAnEarlyExitNeedsNoScheduler) {
  EXPECT_FALSE(
      Code("setp.ge.u32 p, x, n; @p ret; bar.sync 0; st.global.u32 [data], x;").isScheduled());
}

TEST(Scheduling, APollingLoopHasTheScheduler) {
  EXPECT_TRUE(Code("again: ld.volatile.global.u32 a, [data]; setp.eq.u32 p, a, 0; @p bra again;")
                  .isScheduled());
}

TEST(Scheduling, WarpOperationsBeforeTheLanesSplitCannotPark) {
  const std::string vote = "setp.lt.u32 p, x, n; vote.sync.ballot.b32 n, p, -1;";
  const std::string split = R"(setp.ne.u32 p, x, 0; @p bra done;
    again: ld.volatile.global.u32 a, [data]; setp.eq.u32 p, a, 0; @p bra again;
    done: bar.warp.sync -1;)";
  const std::string store = "st.global.u32 [data], n;";
  const size_t parks = Code(split + store).count("\npark");
  EXPECT_EQ(Code(vote + vote + split + store).count("\npark"), parks);
  EXPECT_GT(Code(split + vote + vote + store).count("\npark"), parks);
}

TEST(Observation, KeepsTheLoopOverWarpsAndLogsNoVectorOfAddresses) {
  using enum abi::EventKind;
  const Code code(
      kernelWith(R"(mul.wide.u32 address, x, 4; add.u64 address, address, data;
    ld.global.u32 a, [address]; bar.sync 0; st.global.u32 [address+4], a;)"),
      {.variant = {.block = {256}, .observedEvents = abi::setOf(Load, Store, Barrier)}});
  EXPECT_FALSE(code.isScheduled());
  EXPECT_EQ(code.count("private constant [32 x i64] [i64 0, i64 4, i64 8,"), 1U);
}

TEST(Scheduling, ALoopThatOnlyCountsAtomicallyDoesNot) {
  EXPECT_FALSE(Code("again: red.global.add.u32 [data], 1; add.u32 x, x, 7; setp.lt.u32 p, x, n; @p "
                    "bra again;")
                   .isScheduled());
}

TEST(Calls, RecursionIsACallOfTheWidenedFunction) {
  const Code code(kernelWith("call (a), down, (x); st.global.u32 [data], a;", kRecursive),
                  {.disabled = 1 << unsigned(Optimisation::WholeWarps)});
  EXPECT_EQ(code.count("define internal i32 @ptx.down"), 1U);
  EXPECT_EQ(code.count("call i32 @ptx.down"), 2U);
  EXPECT_FALSE(code.isScheduled());
}

TEST(Calls, AnArgumentThatIsAlwaysUniformIsAScalar) {
  const Code code(kernelWith("call (a), down, (n); st.global.u32 [data], a;", kRecursive),
                  Options{});
  EXPECT_EQ(code.count("icmp eq <32"), 0U);
}

TEST(Calls, ALargeFunctionIsCompiledOnceAndASmallOneIsInlined) {
  const auto callsOf = [](unsigned multiplications) {
    std::string function = ".func (.reg .u32 r) f(.reg .u32 v) { mov.u32 r, v;", body;
    while (multiplications--) function += "mad.lo.u32 r, r, r, v;";
    for (int i = 0; i < 8; ++i) body += "call (x), f, (x);";
    return Code(kernelWith(body + "st.global.u32 [data], x;", function + "ret; }"),
                {.variant = {.block = {256}}})
        .count("call i32 @ptx.f");
  };
  EXPECT_EQ(callsOf(100), 8U);
  EXPECT_EQ(callsOf(3), 0U);
}

TEST(Settings, BadOnesAreNamed) {
  EXPECT_EQ(refusalOf(kernelWith(""), {.cpu = "abacus"}), "CUWEFT_CPU names no known CPU: abacus");
  EXPECT_THROW(Options().disable("shapes,thinking"), Refusal);
}

} // namespace
} // namespace cuweft::jit
