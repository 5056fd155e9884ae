#include "compiler/clang_command.h"

#include <algorithm>

#include "command/error.h"
#include "command/toolkit.h"
#include "compiler/foreign_toolkit.h"
#include "support/toolkit_layout.h"

namespace cuweft::compiler {
namespace {

Words llvmOption(const std::string &option) { return {"-mllvm", option}; }
Words frontEndOption(const std::string &option) { return {"-Xclang", option}; }

// What nvcc and GCC accept in silence. These follow the user's flags, since -Wall would undo some.
const Words kTolerated = {
    "-Wno-c++11-narrowing",
    "-Wno-register",
    "-Wno-reserved-user-defined-literal",
    "-Wno-vla-cxx-extension",
    "-Wno-missing-template-arg-list-after-template-kw",
    "-Wno-invalid-source-encoding",
    "-Wno-deprecated-literal-operator",
    "-Wno-unused-result",
    "-Wno-pass-failed",                   // A loop that "#pragma unroll" could not unroll.
    "-Wno-compound-token-split-by-macro", // The tokens of a remedy each have their own expansion.
    "-Wno-cuda-compat",
    "-Wno-invalid-constexpr",
    "-Wno-unknown-cuda-version",
    "-Wno-unknown-warning-option",
    "-Wno-ignored-optimization-argument",
    "-Wno-unused-command-line-argument",
    // Clang's -Wall and -Wextra have these, and GCC's do not.
    "-Wno-unused-private-field",
    "-Wno-unused-const-variable",
    "-Wno-unused-lambda-capture",
    "-Wno-unneeded-internal-declaration",
    "-Wno-mismatched-tags",
    "-Wno-missing-braces",
    "-Wno-overloaded-virtual",
    "-Wno-self-assign",
    "-Wno-braced-scalar-init",
    "-Wno-inconsistent-missing-override",
    "-Wno-gnu-folding-constant",
    "-Wno-c++98-compat-extra-semi",
    // Of these they only warn.
    "-Wno-error=parentheses",     // 0 <= i < n
    "-Wno-error=unused-function", // GCC spares an inline one.
    "-Wno-error=literal-conversion",
    "-Wno-error=absolute-value",
    "-Wno-error=invalid-gnu-asm-cast",
    "-Wno-error=elaborated-enum-class",
    "-Wno-error=extraneous-template-head",
    "-Wno-error=gnu-array-member-paren-init",
    "-Wno-error=non-pod-varargs",
    "-Wno-error=address-of-temporary",
    "-Wno-error=dynamic-exception-spec",
    "-Wno-error=increment-bool",
    "-Wno-error=return-mismatch",
};

Words bothSides(const Options &options, const std::string &unit) {
  const std::string passes = toolkitPath(toolkit::kCompilerPasses);
  const Architecture architecture = chooseArchitecture(options.device.architectures);
  Words command = clangDriver();
  command += {"-x",
              "cuda",
              "-nocudainc",
              "-nocudalib",
              "--cuda-path=/nonexistent",
              "--no-offload-new-driver",
              "-cuid=" + unit,
              "--cuda-gpu-arch=" + architecture.name(),
              "-fplugin=" + passes,
              "-fpass-plugin=" + passes};
  command +=
      llvmOption(fmt::format("-cuweft-headers={}/", toolkitPath(toolkit::kIncludeFolder).string()));
  // This selects the calls that host code makes to launch and register kernels.
  command += frontEndOption("-target-sdk-version=12.8");
  command += frontEndOption("-fcuda-allow-variadic-functions");
  // Our headers need C++11, and nvcc allows GCC's extensions under every standard.
  const bool ancient = options.standard == "c++98" || options.standard == "c++03";
  command += {"-std=gnu" + (ancient ? "++11" : options.standard.substr(1))};
  command += {"-fno-cxx-modules"};
  // Programs that nvcc builds as their authors meant must not be emptied for undefined behaviour.
  command += {"-fno-strict-return", "-fno-strict-aliasing", "-fno-finite-loops",
              "-fno-delete-null-pointer-checks"};
  command += frontEndOption("-no-enable-noundef-analysis");

  command += {"-D__CUDACC__", "-D__NVCC_DIAG_PRAGMA_SUPPORT__",
              fmt::format("-D__CUDA_ARCH_LIST__={}0", architecture.number)};
  if (options.device.relocatable) command += {"-fgpu-rdc", "-D__CUDACC_RDC__"};
  if (options.device.debug) command += {"-D__CUDACC_DEBUG__"};
  command += {"-include", "cuda_runtime.h"};
  // These stand before headers of other projects that take Clang for nvcc.
  command += {"-I", toolkitPath(toolkit::kIncludeFolder) / "cuweft" / "adapters"};
  return command + preprocessorArguments(options) + options.cudaArguments;
}

// The host's flags that decide what the source means, which the two sides must agree on.
Words sharedHostArguments(const Words &arguments) {
  Words shared;
  for (size_t at = 0; at < arguments.size(); ++at) {
    const std::string &flag = arguments[at];
    const bool valueFollows = flag == "-D" || flag == "-U" || flag == "-I" || flag == "-isystem" ||
                              flag == "-iquote" || flag == "-idirafter" || flag == "-include";
    if (valueFollows && at + 1 < arguments.size())
      shared += {flag, arguments[++at]};
    else if (flag.starts_with("-fopenmp"))
      shared += {"-D_OPENMP=201511"}; // For a later version, omp.h needs OpenMP itself.
    else if (flag.starts_with("-m") && flag != "-m64")
      shared += {"-Xarch_host", flag};
    else if (flag == "-w" || startsWithAny(flag, {"-D",
                                                  "-U",
                                                  "-I",
                                                  "-i",
                                                  "-std=",
                                                  "-Wno-",
                                                  "-pthread",
                                                  "--sysroot=",
                                                  "--target=",
                                                  "--gcc-",
                                                  "-fsigned-char",
                                                  "-funsigned-char",
                                                  "-fshort-",
                                                  "-fpack-struct",
                                                  "-fms-extensions",
                                                  "-fno-exceptions",
                                                  "-fno-rtti",
                                                  "-fwrapv",
                                                  "-fconstexpr-",
                                                  "-ftemplate-"}))
      shared += {flag};
  }
  return shared;
}

// Flags of GCC's optimiser, which Clang lacks. It has -flto, but GCC could not link the result.
bool tunesGcc(std::string_view flag) {
  if (!flag.starts_with("-f")) return flag.starts_with("--param=");
  flag.remove_prefix(flag.starts_with("-fno-") ? 5 : 2);
  return startsWithAny(flag,
                       {"lto", "fat-lto", "use-linker-plugin", "tree-", "ipa-", "graphite", "loop-",
                        "opt-info", "vect-cost", "sched", "aggressive-loop", "var-tracking"});
}

Words arithmeticArguments(const DeviceOptions &device) {
  const bool fast = device.fastMath;
  const bool preciseDivision = device.preciseDivision.value_or(!fast);
  const bool preciseSquareRoot = device.preciseSquareRoot.value_or(!fast);
  Words arguments = {device.fuseMultiplyAdd.value_or(true) ? "-ffp-contract=fast"
                                                           : "-ffp-contract=off"};
  arguments += llvmOption(fmt::format("-nvptx-prec-divf32={}", preciseDivision ? 2 : fast ? 0 : 1));
  arguments += llvmOption(fmt::format("-nvptx-prec-sqrtf32={}", int(preciseSquareRoot)));
  if (device.flushToZero.value_or(fast)) arguments += {"-fgpu-flush-denormals-to-zero"};
  if (fast) arguments += {"-D__CUWEFT_FAST_MATH__"};
  return arguments;
}

Words optimisationArguments(const DeviceOptions &device) {
  // Without the last, a class that only host code constructs would have no members.
  if (device.debug && !device.optimiseDebug)
    return Words{"-O0", "-g"} + frontEndOption("-debug-info-kind=standalone");
  Words arguments = {"-O3"};
  // About as far as nvcc unrolls. LLVM's own limits cost inner loops up to 45 % on an H100.
  arguments += llvmOption("-unroll-threshold=600") + llvmOption("-unroll-partial-threshold=250");
  // A branch costs a warp more than the few instructions that it would skip.
  arguments += llvmOption("-bonus-inst-threshold=2");
  // That pass gives a vector load the line of its first use.
  if (device.debug || device.lineInfo)
    arguments += Words{"-gline-directives-only"} + llvmOption("-disable-vector-combine");
  return arguments;
}

} // namespace

Words preprocessorArguments(const Options &options) {
  Words arguments = {"-isystem",
                     toolkitPath(toolkit::kIncludeFolder),
                     "-D__NVCC__",
                     fmt::format("-D__CUDACC_VER_MAJOR__={}", kCudaMajor),
                     fmt::format("-D__CUDACC_VER_MINOR__={}", kCudaMinor),
                     fmt::format("-D__CUDACC_VER_BUILD__={}", kCudaBuild)};
  arguments += options.preprocessor;
  // Our mpi-ext.h amends Open MPI's, so it has to be found first.
  for (size_t at = 0; at + 1 < arguments.size(); ++at)
    if (std::error_code ignored;
        arguments[at] == "-I" && exists(Path(arguments[at + 1]) / "mpi-ext.h", ignored))
      arguments[at] = "-isystem";
  // Last, so that a project's own copy is found first.
  if (const auto cccl = findBundledCccl()) arguments += {"-isystem", *cccl};
  return arguments + hidingArguments();
}

Words deviceCommand(const Options &options, const std::string &unit) {
  const DeviceOptions &device = options.device;
  Words command = bothSides(options, unit) + sharedHostArguments(options.hostArguments);
  command += {"--cuda-device-only", "--cuda-feature=+ptx87", "-fno-math-errno",
              "-fno-strict-float-cast-overflow"};
  const std::string libdevice = toolkitPath(toolkit::kLibdevice);
  command += frontEndOption("-mlink-builtin-bitcode") + frontEndOption(libdevice) +
             llvmOption("-cuweft-libdevice=" + libdevice);
  if (!device.relocatable && !device.keepFunctions) command += llvmOption("-cuweft-whole-program");
  if (device.maxRegisters)
    command += llvmOption(fmt::format("-cuweft-max-registers={}", device.maxRegisters));
  if (options.goal == Goal::Ptx) command += llvmOption("-cuweft-no-host-code");
  return command + kTolerated + arithmeticArguments(device) + optimisationArguments(device) +
         device.clangArguments;
}

Words nvvmCommand(const DeviceOptions &device) {
  const std::string passes = toolkitPath(toolkit::kCompilerPasses);
  return clangDriver() +
         Words{"-x",
               "ir",
               "-S",
               "-w",
               "--target=nvptx64-nvidia-cuda",
               "-nogpulib",
               "--cuda-path=/nonexistent",
               "--cuda-feature=+ptx87",
               "-march=" + chooseArchitecture(device.architectures).name(),
               "-fplugin=" + passes,
               "-fpass-plugin=" + passes} +
         llvmOption("-cuweft-libdevice=" + toolkitPath(toolkit::kLibdevice).string()) +
         llvmOption(fmt::format("-cuweft-nvvm-ftz={}", device.flushToZero.value_or(false))) +
         llvmOption(fmt::format("-cuweft-nvvm-fma={}", device.fuseMultiplyAdd.value_or(true))) +
         arithmeticArguments(device) + optimisationArguments(device);
}

Words hostCommand(const Options &options, const std::string &unit) {
  Words command = bothSides(options, unit) + Words{"--cuda-host-only"};
  if (options.device.hiddenEntities) command += llvmOption("-cuweft-hidden-entities");
  if (options.device.staticTemplateStubs && !options.device.relocatable)
    command += llvmOption("-cuweft-static-template-stubs");
  // Generators of random numbers and hashes overflow an int, and GCC lets it wrap where Clang's
  // optimiser would not. A sanitizer is there to report that.
  if (std::ranges::none_of(options.hostArguments,
                           [](auto &flag) { return flag.starts_with("-fsanitize="); }))
    command += {"-fwrapv"};
  // This makes Clang write the code that registers kernels. Our pass puts the real image in.
  command += frontEndOption("-fcuda-include-gpubinary") + frontEndOption("/dev/null");
  // For the lines of API calls in the checker's reports. A tail call would lose its caller's.
  if (options.device.lineInfo || options.device.debug)
    command += {"-gline-tables-only", "-fno-optimize-sibling-calls"};
  for (const std::string &flag : options.hostArguments)
    if (!tunesGcc(flag)) command.push_back(flag);
  // In C++, GCC's -Wconversion leaves changes of sign alone.
  if (std::ranges::none_of(options.hostArguments,
                           [](auto &flag) { return flag.ends_with("sign-conversion"); }))
    command += {"-Wno-sign-conversion"};
  return command + kTolerated;
}

} // namespace cuweft::compiler
