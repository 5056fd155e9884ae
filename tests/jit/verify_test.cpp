#include "jit/ir/verify.h"

#include <gtest/gtest.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>

namespace cuweft::jit {
namespace {

std::string brokenRuleIn(const std::string &body, unsigned rules) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic error;
  const auto module = llvm::parseAssemblyString(
      "declare i64 @weft.block.value(i32)\ndefine void @f(i32 %x, ptr %p) {\n" + body +
          "\nret void }",
      error, context);
  const std::string message = module ? findBrokenRule(*module, rules) : error.getMessage().str();
  return message.substr(0, message.find(", in f:"));
}

TEST(Verifier, NamesEachRule) {
  const struct {
    const char *body, *message;
    unsigned rule = 0;
  } cases[] = {
      {"insertelement <2 x i32> poison, i32 %x, i32 0", "a value is a vector"},
      {"call void %p()", "a call is indirect"},
      {"call i64 @weft.block.value(i32 %x)", "a primitive lacks a constant"},
      {"load i32, ptr addrspace(7) null", "an access is in no space of the PTX machine"},
      {"add nsw i32 %x, 1", "an operation may yield poison", kNoPoisonFlags},
      {"fadd fast float 1.0, 2.0", "an operation has fast-math flags", kNoPoisonFlags},
      {"load i32, ptr %p", "an access hides its address", kExposedAddresses},
      {"switch i32 %x, label %end []\nend:", "a branch has many ways", kTwoWayBranches},
  };
  for (const auto &[body, message, rule] : cases) {
    EXPECT_EQ(brokenRuleIn(body, rule), message);
    if (rule) EXPECT_EQ(brokenRuleIn(body, ~rule), "");
  }
}

} // namespace
} // namespace cuweft::jit
