#include "ptx/link.h"
#include "ptx_text.h"

namespace cuweft::ptx {
namespace {

Module linked(const std::string &a, const std::string &b) {
  const std::string texts[] = {moduleOf(a), moduleOf(b)};
  const LinkInput inputs[] = {{"a.ptx", texts[0]}, {"b.ptx", texts[1]}};
  Module module = parse(link(inputs));
  requireDefinitions(module);
  return module;
}

const Variable &variableNamed(const Module &module, std::string_view name) {
  for (const Variable &variable : module.variables)
    if (variable.name == name) return variable;
  throw Error(0, "no variable is named " + quote(name));
}

TEST(Link, FindsDefinitionsInOtherModules) {
  const Module module = linked(".extern .func f(); .extern .global .u32 n;"
                               ".visible .entry k() { st.global.u32 [n], 1; call f; }",
                               ".visible .global .u32 n = 7; .visible .func f() { trap; }");
  EXPECT_EQ(module.functions[module.findKernel("k")->callees.at(0)].body.size(), 1u);
  EXPECT_EQ(variableNamed(module, "n").initialBytes.at(0), 7);
}

TEST(Link, KeepsInternalNamesApart) {
  const Module module = linked(".global .u8 n = 1; .entry a() { st.global.u8 [n], 0; }",
                               ".visible .global .u8 n = 2; .entry b() { st.global.u8 [n], 0; }");
  EXPECT_EQ(module.variables[module.findKernel("a")->variables.at(0)].initialBytes.at(0), 1);
  EXPECT_EQ(module.variables[module.findKernel("b")->variables.at(0)].initialBytes.at(0), 2);
  EXPECT_EQ(variableNamed(module, "n").initialBytes.at(0), 2);
}

TEST(Link, PrefersAVisibleDefinitionAndThenTheFirstWeakOne) {
  const Module module = linked(".weak .global .u8 m = 1, n = 1;",
                               ".weak .global .u8 m = 2; .visible .global .u8 n = 2;");
  EXPECT_EQ(variableNamed(module, "m").initialBytes.at(0), 1);
  EXPECT_EQ(variableNamed(module, "n").initialBytes.at(0), 2);
}

TEST(Link, OrdersVariablesThatPointAtEachOther) {
  const Module module = linked(".extern .global .u64 y; .visible .global .u64 x = generic(y);",
                               ".extern .global .u64 x; .visible .global .u64 y = generic(x);");
  EXPECT_EQ(module.variables[variableNamed(module, "x").relocations.at(0).target.index].name, "y");
  EXPECT_EQ(module.variables[variableNamed(module, "y").relocations.at(0).target.index].name, "x");
}

TEST(Link, GivesDynamicSharedMemoryItsLargestAlignment) {
  const Module module = linked(".extern .shared .align 4 .b8 s[]; .entry a() { st.u8 [s], 0; }",
                               ".extern .shared .align 64 .b8 s[]; .entry b() { st.u8 [s], 0; }");
  EXPECT_EQ(variableNamed(module, "s").alignment, 64u);
}

TEST(Link, KeepsSourceLines) {
  const Module module = linked(R"(.entry a() { .loc 1 3 0 ret; } .file 1 "a.cu")",
                               R"(.entry b() { .loc 1 4 0 ret; } .file 1 "b.cu")");
  const Location &location = module.locations[module.findKernel("b")->body[0].location];
  EXPECT_EQ(module.files.at(location.file), "b.cu");
  EXPECT_EQ(location.line, 4u);
}

TEST(Link, NamesTheInputAndTheSymbol) {
  const auto error = [](const char *a, const char *b) { return errorOf([&] { linked(a, b); }); };
  EXPECT_EQ(error("", ".extern .func f(); .entry k() { call f; }"),
            "b.ptx: undefined reference to 'f'");
  EXPECT_EQ(error(".visible .func f() {}", ".visible .func f() {}"),
            "b.ptx: 'f' is already defined in a.ptx");
  EXPECT_EQ(error(".visible .func f() {}", ".extern .global .u8 f;"),
            "b.ptx: 'f' is declared otherwise in a.ptx");
  EXPECT_EQ(error(".func f() { oops; }", ""), "a.ptx: line 1: unknown instruction 'oops'");
  EXPECT_EQ(error(".extern .func unused();", ""), "");
}

} // namespace
} // namespace cuweft::ptx
