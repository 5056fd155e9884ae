#include "compiler/flags.h"

#include <algorithm>
#include <charconv>

#include "command/error.h"
#include "compiler/foreign_toolkit.h"

namespace cuweft::compiler {
namespace {

using Text = const std::string &;

void requireOneOf(std::string_view flag, Text value, const Words &choices) {
  if (std::ranges::find(choices, value) == choices.end())
    throw Error("{} cannot be '{}': it is one of {}", flag, value, joinWords(choices));
}

template <Goal goal> void aimAt(Request &r, Text) { r.goal = goal; }

// Drivers take PTX wherever they take a cubin or a fat binary.
void aimAtImage(Request &r, const char *extension) {
  r.goal = Goal::Ptx;
  r.ptxExtension = extension;
}

void compileSeparately(Request &r, bool relocatable) {
  r.goal = Goal::Object;
  r.device.relocatable = relocatable;
}

template <bool only, bool systemHeaders> void listDependencies(Request &r, Text) {
  if (only) r.goal = Goal::Dependencies;
  r.dependencies.wanted = !only;
  r.dependencies.systemHeaders = systemHeaders;
}

// Makefiles name the folder of NVIDIA's toolkit outright, and its headers must not hide ours.
void addIncludeFolder(Request &r, const char *flag, Text folder) {
  if (!holdsForeignHeaders(folder)) r.preprocessor += {flag, folder};
}

void setLanguage(Request &r, Text name) {
  requireOneOf("-x", name, {"c", "c++", "cu"});
  r.language = name == "cu" ? Language::Cuda : name == "c" ? Language::C : Language::Cpp;
}

void setStandard(Request &r, Text name) {
  requireOneOf("-std", name,
               {"c++98", "c++03", "c++0x", "c++11", "c++14", "c++17", "c++20", "c++23"});
  r.standard = name;
}

void setOptimisation(Request &r, Text level) {
  if (level.find_first_not_of("0123456789") != std::string::npos)
    throw Error("-O takes a number, not '{}'", level);
  r.hostArguments.push_back("-O" + (level.size() == 1 ? std::min<std::string>(level, "3") : "3"));
}

// The flag may decide whether a GPU can launch a large block.
void limitRegisters(Request &r, Text count) {
  constexpr unsigned kFewest = 24, kMost = 255;
  unsigned number = 0;
  if (std::from_chars(count.data(), count.data() + count.size(), number).ec != std::errc())
    throw Error("-maxrregcount takes a number, not '{}'", count);
  r.device.maxRegisters = number ? std::clamp(number, kFewest, kMost) : 0;
}

void setDefaultStream(Request &r, Text kind) {
  requireOneOf("--default-stream", kind, {"legacy", "null", "per-thread"});
  if (kind == "per-thread") r.preprocessor.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
}

void setRuntime(Request &r, Text kind) {
  requireOneOf("-cudart", kind, {"none", "shared", "static"});
  r.runtime = kind;
}

// As in arch=compute_75,code=[compute_75,sm_75]. Only the first says what the source may use.
void addGeneratedCode(Request &r, Text specification) {
  for (std::string part : splitList(specification)) {
    std::erase(part, '"');
    if (!part.starts_with("arch=")) continue;
    r.device.architectures.push_back(parseArchitecture(part.substr(5, part.find(',') - 5)));
    return;
  }
  throw Error("-gencode '{}' has no arch=", specification);
}

// A comma separates flags, except inside one such as -Wl,-z,now or -fsanitize=address,undefined.
void addHostArguments(Request &r, Text value) {
  Words flags;
  for (const std::string &item : splitList(value)) {
    const bool continues =
        !flags.empty() &&
        (flags.back().find('=') != std::string::npos
             ? !startsWithAny(item, {"-", "\"", "'", " "})
             : startsWithAny(flags.back(), {"-Wl,", "-Wa,", "-Wp,"}) || flags.back() == "-Wl" ||
                   flags.back() == "-Wa" || flags.back() == "-Wp");
    if (continues)
      flags.back() += ',' + item;
    else
      flags.push_back(item);
  }
  for (const std::string &flag : flags)
    for (const std::string &word : splitWords(flag))
      // Quotes that reached us through a build system often hold several flags.
      r.hostArguments += word.find(" -") == std::string::npos ? Words{word} : splitWords(word);
}

void addLinkerArguments(Request &r, Text value) {
  for (const std::string &word : splitWords(value)) r.linkerArguments += {"-Xlinker", word};
}

void makeWarningAnError(Request &r, Text kind) {
  // Only of what nvcc warns too, or a source that it finds clean would not build.
  if (kind == "all-warnings")
    for (const char *group : {"return-type", "return-stack-address", "uninitialized", "format",
                              "deprecated-declarations", "division-by-zero", "array-bounds",
                              "shift-count-overflow", "unused-variable", "writable-strings"})
      r.cudaArguments.push_back(std::string("-Werror=") + group);
  if (kind == "reorder" || kind == "deprecated-declarations")
    r.cudaArguments.push_back("-Werror=" + kind);
}

void ignore(Request &, Text) {}

constexpr char kNeedsSass[] = "it needs NVIDIA's own back end";

// clang-format off
#define DO(...) [](Request &r, [[maybe_unused]] Text v) { __VA_ARGS__; }
constexpr Flag kFlags[] = {
  // What to make.
  {"link", "link", Flag::Nothing, aimAt<Goal::Program>, "Compile and link (the default)"},
  {"run", "run", Flag::Nothing, aimAt<Goal::Run>, "Compile, link and run"},
  {"run-args", "run-args", Flag::List, DO(r.runArguments += splitWords(v)), "Arguments for that run"},
  {"compile", "c", Flag::Nothing, aimAt<Goal::Object>, "Make an object file of each source"},
  {"device-c", "dc", Flag::Nothing, DO(compileSeparately(r, true)), "-c with -rdc=true"},
  {"device-w", "dw", Flag::Nothing, DO(compileSeparately(r, false)), "-c with -rdc=false"},
  {"device-link", "dlink", Flag::Nothing, aimAt<Goal::DeviceLink>, "Make the object file of a device link"},
  {"lib", "lib", Flag::Nothing, aimAt<Goal::Archive>, "Make a static library"},
  {"shared", "shared", Flag::Nothing, DO(r.shared = true), "Make a shared library"},
  {"relocatable-link", "r", Flag::Nothing, DO(r.partialLink = true), "Link into one object file"},
  {"ptx", "ptx", Flag::Nothing, aimAt<Goal::Ptx>, "Write the device code as PTX"},
  {"cubin", "cubin", Flag::Nothing, DO(aimAtImage(r, ".cubin")), "Write PTX, which drivers load as they do a cubin"},
  {"fatbin", "fatbin", Flag::Nothing, DO(aimAtImage(r, ".fatbin")), "Likewise for a fat binary"},
  {"cuda", "cuda", Flag::Nothing, aimAt<Goal::HostSource>, "Write a file that the host compiler can make the object of"},
  {"preprocess", "E", Flag::Nothing, aimAt<Goal::Preprocessed>, "Only preprocess"},
  {"output-file", "o", Flag::Value, DO(r.output = v), "Where to write the result"},
  {"output-directory", "odir", Flag::Value, DO(r.outputFolder = v), "The folder for results that -o does not name"},
  {"x", "x", Flag::Value, setLanguage, "Read every source as c, c++ or cu"},

  // Dependency files.
  {"generate-dependencies", "M", Flag::Nothing, listDependencies<true, true>, "Only write make's rule for each source"},
  {"generate-nonsystem-dependencies", "MM", Flag::Nothing, listDependencies<true, false>, "-M without system headers"},
  {"generate-dependencies-with-compile", "MD", Flag::Nothing, listDependencies<false, true>, "Write that rule while compiling"},
  {"generate-nonsystem-dependencies-with-compile", "MMD", Flag::Nothing, listDependencies<false, false>, "-MD without system headers"},
  {"dependency-output", "MF", Flag::Value, DO(r.dependencies.file = v), "Where to write the rule"},
  {"dependency-target-name", "MT", Flag::Value, DO(r.dependencies.target = v), "The rule's target"},
  {"generate-dependency-targets", "MP", Flag::Nothing, DO(r.dependencies.phonyTargets = true), "Add an empty rule for each header"},

  // The source's language.
  {"include-path", "I", Flag::List, DO(addIncludeFolder(r, "-I", v)), "Search this folder for headers"},
  {"system-include", "isystem", Flag::List, DO(addIncludeFolder(r, "-isystem", v)), "Search it for system headers"},
  {"pre-include", "include", Flag::List, DO(r.preprocessor += {"-include", v}), "Read this header first"},
  {"define-macro", "D", Flag::List, DO(r.preprocessor += {"-D" + v}), "Define a macro"},
  {"undefine-macro", "U", Flag::List, DO(r.preprocessor += {"-U" + v}), "Undefine a macro"},
  {"std", "std", Flag::Value, setStandard, "The C++ standard (c++17)"},
  {"extended-lambda", "extended-lambda", Flag::Nothing, DO(r.cudaArguments += {"-D__CUDACC_EXTENDED_LAMBDA__"}), "Define __CUDACC_EXTENDED_LAMBDA__; device lambdas always work"},
  {"expt-extended-lambda", "expt-extended-lambda", Flag::Nothing, DO(r.cudaArguments += {"-D__CUDACC_EXTENDED_LAMBDA__"}), "The same"},
  {"expt-relaxed-constexpr", "expt-relaxed-constexpr", Flag::Nothing, DO(r.cudaArguments += {"-D__CUDACC_RELAXED_CONSTEXPR__"}), "Define __CUDACC_RELAXED_CONSTEXPR__; kernels may always call constexpr functions"},
  {"default-stream", "default-stream", Flag::Value, setDefaultStream, "legacy or per-thread"},
  {"ftemplate-depth", "ftemplate-depth", Flag::Value, DO(r.cudaArguments += {"-ftemplate-depth=" + v}), "The limit on nested templates"},
  {"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", Flag::Value, DO(r.cudaArguments += {"-ftemplate-backtrace-limit=" + v}), "How many of them an error shows"},

  // Device code.
  {"gpu-architecture", "arch", Flag::List, DO(r.device.architectures.push_back(parseArchitecture(v))), "sm_NN, compute_NN, native or all (sm_90)"},
  {"generate-code", "gencode", Flag::Value, addGeneratedCode, "Name an architecture; the newest is compiled"},
  {"relocatable-device-code", "rdc", Flag::Truth, DO(r.device.relocatable = v == "true"), "Let device code refer to other files"},
  {"static-global-template-stub", "static-global-template-stub", Flag::Truth, DO(r.device.staticTemplateStubs = v == "true"), "Without -rdc, give each file its own kernel templates (true)"},
  {"device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", Flag::Truth, DO(r.device.hiddenEntities = v == "true"), "Hide kernels and device variables from other shared libraries (true)"},
  {"device-debug", "G", Flag::Nothing, DO(r.device.debug = true), "Debug information for device code, unoptimised"},
  {"dopt", "dopt", Flag::Value, DO(r.device.optimiseDebug = v == "on"), "on: optimise in spite of -G"},
  {"generate-line-info", "lineinfo", Flag::Nothing, DO(r.device.lineInfo = true), "Source lines for device code"},
  {"keep-device-functions", "keep-device-functions", Flag::Nothing, DO(r.device.keepFunctions = true), "Keep those that no kernel calls"},
  {"maxrregcount", "maxrregcount", Flag::Value, limitRegisters, "The most registers of a kernel that has no bounds of its own"},
  {"use_fast_math", "use_fast_math", Flag::Nothing, DO(r.device.fastMath = true), "Approximate functions, and the fast side of the next four"},
  {"ftz", "ftz", Flag::Truth, DO(r.device.flushToZero = v == "true"), "Flush subnormal floats to zero (false)"},
  {"prec-div", "prec-div", Flag::Truth, DO(r.device.preciseDivision = v == "true"), "Round float division correctly (true)"},
  {"prec-sqrt", "prec-sqrt", Flag::Truth, DO(r.device.preciseSquareRoot = v == "true"), "Round float square roots correctly (true)"},
  {"fmad", "fmad", Flag::Truth, DO(r.device.fuseMultiplyAdd = v == "true"), "Fuse multiplications with additions (true)"},
  {"unchecked-ptx", "unchecked-ptx", Flag::Nothing, DO(r.device.checkPtx = false), "Leave the checking of inline PTX to the driver (nvcc lacks this one)"},
  {"device-compiler-options", "Xdevice", Flag::Value, DO(r.device.clangArguments += splitWords(v)), "Clang's own flags for device code (nvcc lacks this one)"},

  // Host code.
  {"compiler-bindir", "ccbin", Flag::Value, DO(r.hostCompiler = v), "The compiler of C and C++ sources, which also links"},
  {"compiler-options", "Xcompiler", Flag::Value, addHostArguments, "Flags for host code"},
  {"optimize", "O", Flag::Value, setOptimisation, "How far to optimise host code"},
  {"debug", "g", Flag::Nothing, DO(r.hostArguments += {"-g"}), "Debug information for host code"},
  {"profile", "pg", Flag::Nothing, DO(r.hostArguments += {"-pg"}), "Instrument host code for gprof"},
  {"no-exceptions", "noeh", Flag::Nothing, DO(r.hostArguments += {"-fno-exceptions"}), "Turn C++ exceptions off"},
  {"machine", "m", Flag::Value, [](Request &, Text v) { requireOneOf("-m", v, {"64"}); }, "Only 64"},
  {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler", Flag::Nothing, DO(r.forwardUnknownToCompiler = true), "Take unknown flags as -Xcompiler's"},
  {"forward-unknown-to-host-linker", "forward-unknown-to-host-linker", Flag::Nothing, DO(r.forwardUnknownToLinker = true), "Give unknown flags to the link"},
  {"forward-unknown-opts", "forward-unknown-opts", Flag::Nothing, DO(r.forwardUnknownToCompiler = true), "Both"},

  // Linking.
  {"library", "l", Flag::List, DO(r.libraries += {"-l" + v}), "Link this library"},
  {"library-path", "L", Flag::List, DO(r.libraryFolders += {"-L" + v}), "Search this folder for libraries"},
  {"linker-options", "Xlinker", Flag::List, addLinkerArguments, "Flags for the linker"},
  {"cudart", "cudart", Flag::Value, setRuntime, "Link the runtime static (the default), shared or none"},
  {"archiver-binary", "arbin", Flag::Value, DO(r.archiver = v), "The program that makes static libraries"},
  {"archive-options", "Xarchive", Flag::List, DO(r.archiverArguments += splitWords(v)), "Flags for it"},

  // Messages.
  {"disable-warnings", "w", Flag::Nothing, DO(r.hostArguments += {"-w"}), "Print no warnings"},
  {"Werror", "Werror", Flag::List, makeWarningAnError, "Make errors of all-warnings, reorder or deprecated-declarations"},
  {"Wreorder", "Wreorder", Flag::Nothing, DO(r.cudaArguments += {"-Wreorder"}), "Warn of initialisers out of order"},
  {"Wno-deprecated-declarations", "Wno-deprecated-declarations", Flag::Nothing, DO(r.hostArguments += {"-Wno-deprecated-declarations"}), "Do not warn of deprecated names"},
  {"verbose", "v", Flag::Nothing, DO(r.verbose = true), "Print each command"},
  {"dryrun", "dryrun", Flag::Nothing, DO(r.verbose = r.dryRun = true), "Print each command, and run none"},
  {"keep", "keep", Flag::Nothing, DO(r.keep = true), "Keep each source's PTX"},
  {"save-temps", "save-temps", Flag::Nothing, DO(r.keep = true), "The same"},
  {"keep-dir", "keep-dir", Flag::Value, DO(r.keepFolder = v), "Where to keep it"},
  {"options-file", "optf", Flag::Options, ignore, "Read more arguments from a file, as @FILE does"},
  {"list-gpu-code", "code-ls", Flag::Nothing, aimAt<Goal::ListCodes>, "List the sm_NN that are compiled as named"},
  {"list-gpu-arch", "arch-ls", Flag::Nothing, aimAt<Goal::ListArchitectures>, "Likewise for compute_NN"},
  {"version", "V", Flag::Nothing, aimAt<Goal::Version>, "Print the version"},
  {"help", "h", Flag::Nothing, aimAt<Goal::Help>, "Print this"},

  // These tune NVIDIA's own tools, or their messages.
  {"gpu-code", "code", Flag::Value, ignore},
  {"ptxas-options", "Xptxas", Flag::Value, ignore},
  {"nvlink-options", "Xnvlink", Flag::Value, ignore},
  {"fatbin-options", "Xfatbin", Flag::Value, ignore},
  {"cudafe-options", "Xcudafe", Flag::Value, ignore},
  {"cicc-options", "Xcicc", Flag::Value, ignore},
  {"threads", "t", Flag::Value, ignore},
  {"split-compile", "split-compile", Flag::Value, ignore},
  {"split-compile-extended", "split-compile-extended", Flag::Value, ignore},
  {"Ofast-compile", "Ofc", Flag::Value, ignore},
  {"jobserver", "jobserver", Flag::Nothing, ignore},
  {"dlink-time-opt", "dlto", Flag::Nothing, ignore},
  {"lto", "lto", Flag::Nothing, ignore},
  {"gen-opt-lto", "gen-opt-lto", Flag::Nothing, ignore},
  {"no-device-link", "nodlink", Flag::Nothing, ignore},
  {"cudadevrt", "cudadevrt", Flag::Value, ignore},
  {"extensible-whole-program", "ewp", Flag::Nothing, ignore},
  {"relocatable-ptx", "reloc-ptx", Flag::Nothing, ignore},
  {"extra-device-vectorization", "extra-device-vectorization", Flag::Nothing, ignore},
  {"restrict", "restrict", Flag::Nothing, ignore},
  {"jump-table-density", "jtd", Flag::Value, ignore},
  {"device-stack-protector", "device-stack-protector", Flag::Truth, ignore},
  {"no-host-device-initializer-list", "nohdinitlist", Flag::Nothing, ignore},
  {"no-host-device-move-forward", "nohdmoveforward", Flag::Nothing, ignore},
  {"entries", "e", Flag::Value, ignore},
  {"source-in-ptx", "src-in-ptx", Flag::Nothing, ignore},
  {"resource-usage", "res-usage", Flag::Nothing, ignore},
  {"optimization-info", "opt-info", Flag::Value, ignore},
  {"no-compress", "no-compress", Flag::Nothing, ignore},
  {"compress-mode", "compress-mode", Flag::Value, ignore},
  {"frandom-seed", "frandom-seed", Flag::Value, ignore},
  {"objdir-as-tempdir", "objtemp", Flag::Nothing, ignore},
  {"allow-unsupported-compiler", "allow-unsupported-compiler", Flag::Nothing, ignore},
  {"use-local-env", "use-local-env", Flag::Nothing, ignore},
  {"dont-use-profile", "noprof", Flag::Nothing, ignore},
  {"libdevice-directory", "ldir", Flag::Value, ignore},
  {"target-directory", "target-dir", Flag::Value, ignore},
  {"no-align-double", "no-align-double", Flag::Nothing, ignore},
  {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", Flag::Nothing, ignore},
  {"Wdefault-stream-launch", "Wdefault-stream-launch", Flag::Nothing, ignore},
  {"Wmissing-launch-bounds", "Wmissing-launch-bounds", Flag::Nothing, ignore},
  {"Wext-lambda-captures-this", "Wext-lambda-captures-this", Flag::Nothing, ignore},
  {"display-error-number", "err-no", Flag::Nothing, ignore},
  {"no-display-error-number", "no-err-no", Flag::Nothing, ignore},
  {"brief-diagnostics", "brief-diag", Flag::Truth, ignore},
  {"diag-error", "diag-error", Flag::Value, ignore},
  {"diag-warn", "diag-warn", Flag::Value, ignore},
  {"diag-suppress", "diag-suppress", Flag::Value, ignore},

  // These are refused.
  {"optix-ir", "optix-ir", Flag::Nothing, nullptr, kNeedsSass},
  {"ltoir", "ltoir", Flag::Nothing, nullptr, kNeedsSass},
  {"sanitize", "sanitize", Flag::Value, nullptr, kNeedsSass},
  {"compile-as-tools-patch", "astoolspatch", Flag::Nothing, nullptr, kNeedsSass},
  {"fdevice-time-trace", "fdevice-time-trace", Flag::Value, nullptr, "use -Xdevice -ftime-trace"},
  {"time", "time", Flag::Value, nullptr, "the steps are not timed"},
  {"clean-targets", "clean", Flag::Nothing, nullptr, "remove the results by name"},
  {"host-linker-script", "hls", Flag::Value, nullptr, "no linker script is needed"},
};
#undef DO
// clang-format on

} // namespace

std::span<const Flag> allFlags() { return kFlags; }

} // namespace cuweft::compiler
