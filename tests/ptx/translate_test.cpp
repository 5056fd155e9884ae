#include "jit/translate/translate.h"
#include "ptx_text.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

namespace cuweft::ptx {
namespace {

// The kernel's IR, which must be valid.
std::string irOf(const std::string &text) {
  llvm::LLVMContext context;
  const auto module = jit::translate(parse(text), "k", context);
  std::string ir;
  llvm::raw_string_ostream stream(ir);
  EXPECT_FALSE(llvm::verifyModule(*module, &stream)) << text << '\n' << ir;
  module->print(stream, nullptr);
  return ir;
}

bool contains(const std::string &text, const char *part) { return text.find(part) != text.npos; }

std::string operandFor(const OperandRule &rule) {
  using Shape = OperandRule::Shape;
  const std::string name = "x" + std::to_string(rule.type == Type::None ? 32 : bitsOf(rule.type));
  switch (rule.shape) {
  case Shape::Scalar: return rule.mayAddPredicate ? name + "|p" : name;
  case Shape::Address: return "[d0+16]";
  case Shape::Coordinates: return "[d0, {r0, r1}]";
  case Shape::Constant: return "16";
  case Shape::Label: return "end";
  case Shape::Labels: return "table";
  case Shape::Call: return "(r0), d0, (r1), prototype";
  case Shape::Vector: break;
  }
  std::string list = '{' + name;
  for (unsigned i = 1; i < (rule.length ? rule.length : 4); ++i) list += ", " + name;
  return list + '}';
}

// An instruction may be refused for what the table cannot say, but never crash or give bad IR.
TEST(Translate, GivesValidIrForEveryOperation) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the same samples every run
  for (unsigned operation = 0; operation < unsigned(Operation::Refused); ++operation)
    for (const Form &form : describe(Operation(operation)).forms)
      for (unsigned sample = 0; sample < 24; ++sample) {
        const Mnemonic mnemonic = decode(spellingOf(form, random), 1);
        std::string instruction = (sample % 2 ? "@!p " : "") + mnemonic.spelling;
        for (const OperandRule &rule : mnemonic.operands)
          if (!rule.isOptional || sample % 4 < 2)
            instruction += (&rule == mnemonic.operands.data() ? " " : ", ") + operandFor(rule);
        const std::string error = errorOf([&] {
          irOf(kernelOf(".reg .pred x1; .reg .b8 x8; .reg .b16 x16; .reg .b32 x32; .reg .b64 x64;"
                        ".reg .b128 x128; table: .branchtargets end;" +
                        instruction + "; end:"));
        });
        EXPECT_TRUE(error.empty() ||
                    error.starts_with("line 2: " + quote(mnemonic.spelling) + ": "))
            << instruction << '\n'
            << error;
      }
}

TEST(Translate, SelectsTheResultOfAGuardedComputation) {
  const std::string ir = irOf(kernelOf("@p add.u32 r0, r1, r2;"));
  EXPECT_TRUE(contains(ir, "select i1"));
  EXPECT_FALSE(contains(ir, "br i1"));
}

TEST(Translate, KeepsAProductThatIsReadAfterALabel) {
  const std::string pair = "mul.f32 r0, r1, r2; add.f32 r3, r0, r1;";
  EXPECT_TRUE(contains(irOf(kernelOf(pair)), "llvm.fma"));
  EXPECT_FALSE(contains(irOf(kernelOf(pair + "bra on; on: st.f32 [d0], r0;")), "llvm.fma"));
}

TEST(Translate, AsksForTheAlignmentOfAWholeVector) {
  const std::string ir = irOf(kernelOf("ld.global.v4.b32 {r0, r1, r2, r3}, [d0];"));
  EXPECT_TRUE(contains(ir, "align 16"));
}

TEST(Translate, KeepsSourceLines) {
  const std::string ir =
      irOf(kernelOf(".loc 1 10 3\n.loc 2 5 1, function_name name, inlined_at 1 10 3\ntrap;") +
           R"(.file 1 "a.cu" .file 2 "b.h" .section .debug_str { name: .b8 102, 0 })");
  for (const char *part : {"line: 5, column: 1", "inlinedAt", "line: 10", "name: \"f\"", "\"b.h\""})
    EXPECT_TRUE(contains(ir, part)) << part;
}

TEST(Translate, AcceptsTheRareFormsThatPtxasDoes) {
  for (const char *form :
       {"fma.rn.oob.sat.f16x2 r0, r0, r0, r0;", "fma.rp.oob.relu.bf16 h, h, h, h;",
        "mov.u64 d0, g[r0];", "ld.global.u32 r0, g[r0+1];", "ld.global.u32 r0, g[d0];",
        "ld.global.u32 r0, [d0].unified;", "atom.global.min.noftz.v2.f16 _, [d0], {h, h};",
        "mov.u64 d0, t; istypep.texref p, d0;", "txq.addr_mode_0.b32 r0, [t];",
        "suq.memory_layout.b32 r0, [s];",
        "tex.a2dms.v4.u32.s32 {r0, r1, r2, r3}, [t, {r0, r0, r0, r0}];",
        "tld4.r.2d.v4.f32.f32 {r0, r1, r2, r3}, [d0, {r0, r0}], {r0, r0}, r0;"})
    EXPECT_EQ(errorOf([&] {
                irOf(kernelOf(form, ".global .u32 g[4]; .global .texref t; .global .surfref s;"));
              }),
              "");
}

TEST(Translate, NeedsTheSpecificTargetForWarpgroups) {
  EXPECT_EQ(
      errorOf([] { irOf(".version 8.7 .target sm_90 .entry k() { wgmma.fence.sync.aligned; }"); }),
      "line 1: 'wgmma.fence.sync.aligned' needs the target sm_90a, not sm_90");
}

TEST(Translate, NamesWhatItRefuses) {
  const std::pair<const char *, const char *> cases[] = {
      {"multimem.st.f32 [d0], r0;", "'multimem.st.f32': cuweft does not support multicast memory"},
      {"wgmma.mma_async.sync.aligned.m64n12k8.f32.tf32.tf32 {r0}, d0, d0, p, 1, 1;",
       "'wgmma.mma_async.sync.aligned.m64n12k8.f32.tf32.tf32': no product has this many columns"},
      {"setmaxnreg.inc.sync.aligned.u32 100;",
       "'setmaxnreg.inc.sync.aligned.u32': the count must be a multiple of 8 from 24 to 256"},
      {"cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [d0, {r0}], [r1];",
       "'cp.async.bulk.tensor.2d.global.shared::cta.bulk_group': expected a tensor map and 2 "
       "coordinates"},
      {"st.param.u32 [in], 1;",
       "'st.param.u32': constants and the parameters of a kernel cannot be written"},
      {"ld.param.u64 d0, [in+4];", "'ld.param.u64': the access goes beyond 'in'"},
      {"cp.async.ca.shared.global [r0], [d0], 5;",
       "'cp.async.ca.shared.global': the size must be 4, 8 or 16"}};
  for (const auto &[body, message] : cases)
    EXPECT_EQ(errorOf([&] { irOf(kernelOf(body)); }), "line 2: " + std::string(message));
}

} // namespace
} // namespace cuweft::ptx
