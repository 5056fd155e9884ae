#include <gtest/gtest.h>

#include "command/error.h"
#include "compiler/device_code.h"
#include "compiler/options.h"

namespace cuweft::compiler {
namespace {

Options parse(std::string_view line) { return parseArguments(splitWords(line)); }

std::string errorOf(std::string_view line) {
  try {
    parse(line);
  } catch (const Error &error) {
    return error.what();
  }
  return "no error";
}

std::string architectureOf(std::string_view line) {
  return chooseArchitecture(parse(line).device.architectures).name();
}

TEST(Options, FilesAreReadAsWindowsSavesThem) {
  using namespace std::string_literals;
  const auto macrosIn = [](std::string contents) {
    static std::string file;
    file = std::move(contents);
    return parseArguments({"@file"}, [](const Path &) { return file; }).preprocessor;
  };
  EXPECT_EQ(macrosIn("\xEF\xBB\xBF-DA \\\r\n-DB\r-DC"), splitWords("-DA -DB -DC"));
  EXPECT_EQ(macrosIn("\xFF\xFE-\0D\0A\0"s), splitWords("-DA"));
  EXPECT_THROW(macrosIn("-DA=1\0002"s), Error);
}

TEST(Options, ValuesFollowASpaceASignOrALetter) {
  EXPECT_EQ(parse("-Ia -I b -I=c --include-path=d,e -isystem=f").preprocessor,
            splitWords("-I a -I b -I c -I d -I e -isystem f"));
  EXPECT_EQ(parse("-DA=1,B -D C -DF(x,y)=x '-DS=\"a,b\"'").preprocessor,
            splitWords("-DA=1 -DB -DC -DF(x,y)=x '-DS=\"a,b\"'"));
  EXPECT_EQ(parse("-O2 -O 1 -O9 -m64 -t4").hostArguments, splitWords("-O2 -O1 -O3"));
}

TEST(Options, NamesComeBeforeJoinedValues) {
  const Options options = parse("-lineinfo -lib -lm -odir out -olog");
  EXPECT_TRUE(options.device.lineInfo);
  EXPECT_EQ(options.goal, Goal::Archive);
  EXPECT_EQ(options.libraries, Words{"-lm"});
  EXPECT_EQ(options.outputFolder, "out");
  EXPECT_EQ(options.output, "log");
}

TEST(Options, HostFlagsAreSplitAsBuildSystemsWriteThem) {
  EXPECT_EQ(parse("-Xcompiler -Wall,-fPIC '-Xcompiler=-a -b'").hostArguments,
            splitWords("-Wall -fPIC -a -b"));
  EXPECT_EQ(parse(R"(-Xcompiler ',"-g","-O2"')").hostArguments, splitWords("-g -O2"));
  EXPECT_EQ(parse("-Xcompiler -fsanitize=address,undefined,-g -Xcompiler -Wl,-z,now").hostArguments,
            splitWords("-fsanitize=address,undefined -g -Wl,-z,now"));
  EXPECT_EQ(parse("-march=native -Ofast -Werror -forward-unknown-to-host-compiler").hostArguments,
            splitWords("-march=native -Ofast -Werror"));
}

TEST(Options, TheNewestArchitectureThatWeKnowIsCompiled) {
  EXPECT_EQ(architectureOf(""), "sm_90");
  EXPECT_EQ(architectureOf("-arch sm_13"), "sm_60");
  EXPECT_EQ(architectureOf("-arch=compute_120f"), "sm_90");
  EXPECT_EQ(architectureOf("-arch=sm_90a"), "sm_90a");
  EXPECT_EQ(architectureOf("-gencode arch=compute_86,code=sm_86 "
                           "--generate-code=arch=compute_75,code=[compute_75,sm_75]"),
            "sm_86");
}

TEST(Options, LanguageAppliesToEverySource) {
  const Options options = parse("a.cpp b.o -x cu c.txt libd.so.1");
  std::vector<Language> languages;
  languages.reserve(options.inputs.size());
  for (const Input &input : options.inputs) languages.push_back(input.language);
  EXPECT_EQ(languages,
            (std::vector{Language::Cuda, Language::Linkable, Language::Cuda, Language::Linkable}));
}

TEST(Options, FilesAndTheEnvironmentAddArguments) {
  ScratchFolder scratch;
  const Path inner = scratch.newFile("inner"), outer = scratch.newFile("outer");
  writeFile(inner, "-DC\n'-DD=two words'");
  writeFile(outer, "-DB --options-file " + inner.string());
  setenv("NVCC_PREPEND_FLAGS", "-DA", 1);
  setenv("NVCC_APPEND_FLAGS", "-DF", 1);
  EXPECT_EQ(parseCommandLine({"@" + outer.string(), "-DE"}).preprocessor,
            splitWords("-DA -DB -DC '-DD=two words' -DE -DF"));

  writeFile(inner, "@" + inner.string());
  EXPECT_NE(errorOf("@" + inner.string()).find("leads back to itself"), std::string::npos);
}

TEST(Options, ErrorsNameTheFlag) {
  EXPECT_EQ(errorOf("-fopenmp"),
            "unknown flag '-fopenmp' (for the host compiler, write -Xcompiler -fopenmp)");
  EXPECT_EQ(errorOf("--optix-ir"), "--optix-ir is not supported: it needs NVIDIA's own back end");
  EXPECT_EQ(errorOf("-o"), "-o needs a value");
  EXPECT_EQ(errorOf("-ftz=maybe"), "--ftz is true or false, not 'maybe'");
  EXPECT_EQ(errorOf("-m 32"), "-m cannot be '32': it is one of 64");
  EXPECT_EQ(errorOf("-gencode code=sm_90"), "-gencode 'code=sm_90' has no arch=");
  EXPECT_TRUE(errorOf("-arch=hopper").starts_with("'hopper' is no GPU architecture"));
  EXPECT_EQ(errorOf("-Xptxas -v --threads 0 -maxrregcount=32 -Wno-deprecated-gpu-targets"),
            "no error");
}

TEST(Words, JoiningUndoesSplitting) {
  const Words words = {"plain", "", "two words", "a\"b\\c'd", "$HOME`"};
  EXPECT_EQ(splitWords(joinWords(words)), words);
}

TEST(DeviceCode, NeedsWhatNeitherItNorTheDriverDefines) {
  const std::string ptx = ".version 8.7 .target sm_90 .address_size 64\n"
                          ".extern .func (.param .align 8 .b8 r[8]) f();\n"
                          ".extern .func free(.param .b64 p);\n"
                          ".extern .shared .align 16 .b8 dynamic[];\n"
                          ".extern .global .u32 elsewhere;\n"
                          ".weak .global .attribute(.managed) .align 4 .u32 n = 3;\n";
  const Words needed = {"f", "elsewhere"};
  EXPECT_EQ(DeviceCode(ptx).undefinedSymbols(), needed);
  EXPECT_EQ(DeviceCode(ptx + ".entry k() { { unknown {a, b}; } }").undefinedSymbols(), needed);
}

} // namespace
} // namespace cuweft::compiler
