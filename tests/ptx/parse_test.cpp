#include "ptx/layout.h"
#include "ptx_text.h"

#include <bit>

namespace cuweft::ptx {
namespace {

using Kind = Operand::Kind;

std::string loadError(const std::string &text) {
  return errorOf([&] {
    const Module module = parse(text);
    requireDefinitions(module);
    for (const Function &function : module.functions)
      if (function.isKernel) layOut(module, function);
  });
}

std::string repeated(const std::string &text, int times) {
  std::string result;
  for (int i = 0; i < times; ++i) result += text;
  return result;
}

Operand lastOperandOf(const std::string &instruction) {
  return parse(kernelOf(instruction)).functions[0].body[0].operands.back();
}

TEST(Parse, EvaluatesConstants) {
  const std::pair<const char *, int64_t> cases[] = {
      {"0x1F", 31},       {"017", 15},          {"0b101", 5},      {"7U", 7},
      {"1 + 2 * 3", 7},   {"(1 + 2) * 3", 9},   {"-8 >> 1", -4},   {"-7 / 2", -3},
      {"1 << 4 | 3", 19}, {"2 < 1 ? 5 : 6", 6}, {"-1 < 1", 1},     {"(.u64)-1 < 1", 0},
      {"!0 + ~0", 0},     {"WARP_SZ - 1", 31},  {"10 - 3 - 2", 5}, {"0x1e+1", 31}};
  for (const auto &[text, value] : cases)
    EXPECT_EQ(lastOperandOf("mov.b64 d0, " + std::string(text) + ';').value, value) << text;
}

TEST(Parse, GivesFloatsTheTypeOfTheirInstruction) {
  EXPECT_EQ(lastOperandOf("mov.f32 f, 1.5e-1;").value, std::bit_cast<uint32_t>(0.15f));
  EXPECT_EQ(lastOperandOf("mov.f32 f, -0f3F800000;").value, std::bit_cast<uint32_t>(-1.0f));
  EXPECT_EQ(lastOperandOf("mov.b32 f, 0f7F800001;").value, 0x7f800001);
  EXPECT_EQ(lastOperandOf("mov.f64 d0, 0f3F000000;").value, std::bit_cast<int64_t>(0.5));
}

// Word's constructor asks this, so that has("gloabl") does not compile.
static_assert(kVocabulary.contains("global") && kVocabulary.contains("shared::cluster"));
static_assert(!kVocabulary.contains("gloabl") && !kVocabulary.contains("global shared"));

TEST(Parse, TakesModifiersInAnyOrderButTypesInTheirs) {
  const Module module = parse(kernelOf("cvt.ftz.rzi .s32.f32 r0, f; cvt.rn.f32.s32 f, r0;"));
  const std::vector<Instruction> &body = module.functions[0].body;
  EXPECT_EQ(body[0].mnemonic->types, (std::vector{Type::S32, Type::F32}));
  EXPECT_TRUE(body[0].mnemonic->has("ftz"));
  EXPECT_EQ(body[1].operands[1].type, Type::S32);
}

TEST(Parse, KeepsThePlaceOfAnOperandThatIsLeftOut) {
  const Module module = parse(kernelOf("bar.red.popc.u32 r0, 0, !p;"));
  const std::vector<Operand> &operands = module.functions[0].body[0].operands;
  ASSERT_EQ(operands.size(), 4u);
  EXPECT_FALSE(operands[2].isPresent());
  EXPECT_TRUE(operands[3].negated);
}

TEST(Parse, LetsInnerBlocksHideNamesAndLabels) {
  const Module module = parse(kernelOf("again: mov.b32 r1, 0; { .reg .b64 r1; bra again; again:"
                                       "mov.b64 r1, 0; } bra again;"));
  const Function &kernel = module.functions[0];
  EXPECT_EQ(kernel.registers, (std::vector{Type::B32, Type::B64}));
  EXPECT_EQ(kernel.labels[kernel.body[1].operands[0].index], 2u);
  EXPECT_EQ(kernel.labels[kernel.body[3].operands[0].index], 0u);
}

TEST(Parse, CountsOnlyTheRegistersThatAreUsed) {
  const Module module = parse(kernelOf(".reg .b32 x1<4000000000>; mov.b32 x13999999999, x10;"));
  EXPECT_EQ(module.functions[0].registers.size(), 2u);
}

TEST(Parse, ReadsInitialisers) {
  const Module module = parse(moduleOf(".global .s16 a[][3] = {{1}, {-2, 3}};"
                                       ".func f() { ret; }"
                                       ".const .u64 b[] = {generic(a) + 4, f};"
                                       ".global .u8 c[2] = {0xff00(0x1234), 0xff0000(b)};"));
  EXPECT_EQ(module.variables[0].bytes, 12u);
  EXPECT_EQ(module.variables[0].initialBytes,
            (std::vector<uint8_t>{1, 0, 0, 0, 0, 0, 254, 255, 3, 0}));
  const std::vector<Relocation> &pointers = module.variables[1].relocations;
  ASSERT_EQ(pointers.size(), 2u);
  EXPECT_EQ(pointers[0].target.value, 4);
  EXPECT_EQ(pointers[1].offset, 8u);
  EXPECT_EQ(pointers[1].target.kind, Kind::Function);
  EXPECT_TRUE(module.functions[0].isAddressTaken);
  EXPECT_EQ(module.variables[2].initialBytes[0], 0x12);
  EXPECT_EQ(module.variables[2].relocations.at(0).firstByte, 2u);
}

TEST(Parse, FollowsInlinedLocations) {
  const Module module =
      parse(kernelOf(".loc 1 10 3\n.loc 2 5 1, function_name name, inlined_at 1 10 3\nret;") +
            R"(.file 1 "dir" "caf\303\251.cu" .section .debug_str { name: .b8 102, 0 })");
  const Location &location = module.locations[module.functions[0].body[0].location];
  EXPECT_EQ(location.line, 5u);
  EXPECT_EQ(module.locations[location.inlinedAt].line, 10u);
  EXPECT_EQ(module.debugStrings.at(location.function), "f");
  EXPECT_EQ(module.files.at(1), "dir/café.cu");
}

TEST(Parse, NamesTheLineAndTheCause) {
  const std::pair<const char *, const char *> cases[] = {
      {"frob.u32 r0;", "unknown instruction 'frob.u32'"},
      {"add.sat.u32 r0, r0, r0;", "the modifiers and types of 'add.sat.u32' fit no form of 'add'"},
      {"add.u32 r0, r1;", "'add.u32' takes 3 operands, not 2"},
      {"add.u32 r0, r1, d0;", "operand 3 of 'add.u32' must be .u32, but the register is .b64"},
      {"add.u32 1, r1, r1;", "operand 1 of 'add.u32' must be a register"},
      {"add.u32 r0, r1, 1.5;", "a floating-point constant cannot be .u32"},
      {"mov.u32 r4, 0;", "unknown name 'r4'"},
      {"mov.u32 r0, %tid.q;", "'%tid' has no part 'q'"},
      {"ld.global.v2.u32 {r0}, [d0];", "operand 1 of 'ld.global.v2.u32' must have 2 elements"},
      {"ld.global.v8.u64 {d0, d0, d0, d0, d0, d0, d0, d0}, [d0];",
       "'ld.global.v8.u64': a vector has at most 256 bits"},
      {"ld.global.u32 r0, [in];",
       "operand 2 of 'ld.global.u32' must be in the instruction's state space"},
      {"st.global.u32 d0, r0;", "operand 1 of 'st.global.u32' must be an address"},
      {"mbarrier.init.b64 [in], 1;",
       "operand 1 of 'mbarrier.init.b64' must be in global or shared memory"},
      {"txq.width.b32 r0, [{r0, r1}];", "operand 2 of 'txq.width.b32' must be a single value"},
      {".reg .b128 q; txq.width.b32 r0, [q];",
       "operand 2 of 'txq.width.b32' must have at most 64 bits"},
      {".global .b8 a[2][] = {{1, 2, 3}};", "only the first extent of an array can be left open"},
      {"@r0 ret;", "a guard must be a predicate register"},
      {"bra nowhere;", "unknown label 'nowhere'"},
      {"x: x: ret;", "'x' is declared twice"},
      {"call k;", "only a device function or a pointer to one can be called"},
      {"mov.u32 r0, 1 / 0;", "'/' has no value for these constants"},
      {"mov.u32 r0, 09;", "'09' is not a valid number"},
      {"ret }", "expected an operand but found '}'"},
      {"/* ", "a comment is never closed"},
      {"\x80", "unexpected byte 128: PTX is ASCII text"},
      {".local .align 3 .b8 a[4];", "an alignment must be a power of two"},
      {".global .u8 a[1] = {1, 2};", "too many initial values for 'a'"}};
  for (const auto &[body, message] : cases)
    EXPECT_EQ(loadError(kernelOf(body)), "line 2: " + std::string(message)) << body;
}

TEST(Parse, ChecksTheModuleAsAWhole) {
  EXPECT_EQ(loadError(""), "line 1: expected '.version' but found the end");
  EXPECT_EQ(loadError(".version 9.1"), "line 1: PTX version '9.1' is newer than 9.0");
  EXPECT_EQ(loadError(kernelOf("call g;", ".extern .func g();")), "line 1: undefined function 'g'");
  EXPECT_EQ(
      loadError(kernelOf("st.u8 [n], 0; call g;", ".extern .global .u8 n; .extern .func g();")),
      "line 1: undefined function 'g', variable 'n'");
  EXPECT_EQ(loadError(kernelOf("call g, (r0);", ".func g() {}")),
            "line 2: the call does not match the declaration of 'g'");
  EXPECT_EQ(loadError(kernelOf("call free, (d0);", ".extern .func free(.param .b64 p);")), "");
}

TEST(Parse, RefusesWhatIsOverALimit) {
  const std::pair<std::string, const char *> cases[] = {
      {repeated("{", 100000), "nested"},
      {"mov.b32 r0, " + repeated("(", 100000), "nested"},
      {"mov.b32 r0, " + repeated("-", 100000), "nested"},
      {"mov.b32 r0, " + repeated("{[", 100000), "nested"},
      {"mov.b32 r0" + repeated(", 1", 10000), "operands"},
      {".global .b8 a[1 << 40][1 << 40];", "bytes in a variable"},
      {".global .b8 a[2][1 << 30] = {{1}, {1}};", "initialised data"},
      {".const .b8 a[65537];", "constant memory"},
      {".shared .b8 a[49153]; mov.b32 r0, a;", "static shared memory"},
      {".local .b8 a[1 << 20]; mov.b32 r0, a;", "local memory"}};
  for (const auto &[body, limit] : cases) {
    const std::string error = loadError(kernelOf(body));
    EXPECT_TRUE(error.starts_with("line 2: too many") && error.find(limit) != error.npos) << error;
  }
}

TEST(Parse, RefusesEveryTruncation) {
  const std::string text =
      kernelOf("t: .branchtargets a; a: @!p ld.param.u64 d0, [in+0]; /* c */"
               "shfl.sync.up.b32 r0|p, r1, 1, 0, -1; call (r0), d0, (1.5), x;");
  ASSERT_EQ(loadError(text), "");
  for (size_t length = text.find('{') + 1; length < text.size(); ++length)
    EXPECT_NE(loadError(text.substr(0, length)), "") << length;
}

TEST(Isa, EveryFormDecodesAsItsOwnOperation) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the same samples every run
  for (unsigned operation = 0; operation < unsigned(Operation::Refused); ++operation)
    for (const Form &form : describe(Operation(operation)).forms)
      for (unsigned sample = 0; sample < 20; ++sample) {
        const std::string spelling = spellingOf(form, random);
        EXPECT_EQ(decode(spelling, 1).operation, Operation(operation)) << spelling;
      }
}

TEST(Layout, PlacesParametersAndTheSharedVariablesWithinReach) {
  const Module module = parse(moduleOf(
      ".shared .b8 unused[64]; .shared .b8 a[3]; .shared .align 8 .b8 b[9];"
      ".extern .shared .align 128 .b8 rest[];"
      ".func f() { .reg .b32 r; .local .b32 own[5]; mov.b32 r, b; mov.b32 r, own; }"
      ".entry k(.param .u8 c, .param .u64 .ptr .global .align 64 p, .param .align 16 .b8 s[20])"
      ".maxntid 64, 2 { .reg .b64 r; mov.b64 r, a; mov.b64 r, rest; mov.b64 r, f; call r, (), x; "
      "}"));
  const Function &kernel = *module.findKernel("k");
  const KernelLayout layout = layOut(module, kernel);
  EXPECT_EQ(layout.functions.size(), 2u);
  EXPECT_EQ(layout.offsets.at(kernel.parameters[1].index), 8u);
  EXPECT_EQ(layout.parameterBytes, 36u);
  EXPECT_FALSE(layout.offsets.contains(0));
  EXPECT_EQ(layout.offsets.at(2), abi::kSharedStart + 8);
  EXPECT_EQ(layout.staticSharedBytes, 17u);
  EXPECT_EQ(layout.offsets.at(3), abi::kSharedStart + 128);
  EXPECT_EQ(layout.localBytes, 20u);
  EXPECT_EQ(maxThreadsOf(kernel), 128u);
}

} // namespace
} // namespace cuweft::ptx
