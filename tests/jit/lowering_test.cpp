// Pins the structure that speed depends on: PTX in, a few facts about the vector code out.
#include "abi/observation.h"
#include "jit/pipeline.h"
#include "ptx/module.h"

#include <gtest/gtest.h>

namespace cuweft::jit {
namespace {

// The body finds the parameters in `data` and `n`, and the thread's indexes in `x` and `y`.
std::string kernelWith(const std::string &body, const std::string &functions = "") {
  return ".version 8.7\n.target sm_90\n.address_size 64\n" + functions + R"(
    .visible .entry k(.param .u64 dataParameter, .param .u32 nParameter) {
      .reg .pred p; .reg .u32 n, x, y, i, a, b, c, d; .reg .u64 data, address;
      .shared .align 16 .u32 tile[1024];
      .local .align 4 .u32 array[16];
      ld.param.u64 data, [dataParameter]; ld.param.u32 n, [nParameter];
      mov.u32 x, %tid.x; mov.u32 y, %tid.y;)" +
         body + "\nret; }";
}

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
  // Gathers, or the calls that stand for them, begin with a vector of pointers.
  bool gathers() const { return count("<32 x ptr>"); }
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

TEST(Lowering, ACoalescedLoadIsOneVectorLoad) {
  const Code code("mad.wide.u32 address, x, 4, data; ld.global.u32 a, [address]; st.global.u32 "
                  "[address + 4096], a;");
  EXPECT_EQ(code.count("load <32 x i32>"), 1U);
  EXPECT_FALSE(code.gathers());
}

TEST(Lowering, ALoadFromOneAddressIsScalar) {
  const Code code(
      "ld.global.u32 a, [data]; mad.wide.u32 address, x, 4, data; st.global.u32 [address], a;");
  EXPECT_EQ(code.count("load <"), 0U);
  EXPECT_FALSE(code.gathers());
}

TEST(Lowering, EachRowOfANarrowBlockIsOneVector) {
  const Code code(
      R"(mad.lo.u32 i, y, n, x; mov.u32 a, tile; mad.lo.u32 a, i, 4, a; ld.shared.u32 b, [a];
                     mad.lo.u32 i, y, 16, x; mad.wide.u32 address, i, 4, data; st.global.u32 [address], b;)",
      abi::Dim3{16, 16});
  EXPECT_EQ(code.count("load <16 x i32>"), 2U);
  EXPECT_FALSE(code.gathers());
}

TEST(Lowering, AVectorOfFourIsLoadedOnceAndShuffled) {
  const Code code(R"(mad.wide.u32 address, x, 16, data; ld.global.v4.u32 {a, b, c, d}, [address];
                     st.global.v4.u32 [address], {b, c, d, a};)");
  EXPECT_EQ(code.count("load <128 x i32>"), 1U);
  EXPECT_FALSE(code.gathers());
}

TEST(Lowering, ALocalArrayWithAUniformIndexIsOneVector) {
  const Code code(
      R"(mov.u32 a, array; mad.lo.u32 a, n, 4, a; st.local.u32 [a], x; ld.local.u32 b, [array];
                     mad.wide.u32 address, x, 4, data; st.global.u32 [address], b;)");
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

TEST(Lowering, DivisionByAUniformValueIsAMultiplication) {
  const Code code("div.u32 a, x, n; mad.wide.u32 address, x, 4, data; st.global.u32 [address], a;");
  EXPECT_EQ(code.count("div <32"), 0U);
  EXPECT_EQ(code.count("fmul <32 x double>"), 1U);
}

TEST(Lowering, AnIndexIsRecomputedAfterABarrier) {
  const Code code("mad.wide.u32 address, x, 4, data; st.global.u32 [address], n; bar.sync 0; "
                  "st.global.u32 [address + 4], x;");
  EXPECT_EQ(code.count("!weft.frame"), 0U);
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
                  Options{});
  EXPECT_EQ(code.count("call i32 @ptx.down"), 2U);
  EXPECT_EQ(code.count("mul <32 x i32>"), 1U);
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
    return Code(kernelWith(body + "st.global.u32 [data], x;", function + "ret; }"), Options{})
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
