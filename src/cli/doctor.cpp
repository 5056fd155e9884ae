#include "cli/commands.h"
#include "command/error.h"
#include "command/process.h"
#include "command/toolkit.h"
#include "compiler/architecture.h"
#include "support/environment.h"
#include "support/toolkit_layout.h"

namespace cuweft::cli {
namespace {

using namespace compiler;

constexpr char kTrialProgram[] = R"(
#include <cstdio>
__device__ int sum;
__global__ void add() { atomicAdd(&sum, threadIdx.x); }
int main() {
  add<<<1, 100>>>();
  int result = 0;
  cudaDeviceProp device;
  cudaError_t error = cudaMemcpyFromSymbol(&result, sum, sizeof result);
  if (!error) error = cudaGetDeviceProperties(&device, 0);
  fputs(error ? cudaGetErrorString(error) : result != 4950 ? "a wrong sum" : device.name, stdout);
  return error || result != 4950;
}
)";

class Report {
public:
  void found(std::string_view what, std::string_view detail) { line("ok", what, detail); }
  void note(std::string_view what, std::string_view detail) { line("note", what, detail); }

  void fault(std::string_view what, std::string_view detail) {
    line("FAULT", what, detail);
    healthy_ = false;
  }

  void require(std::string_view what, const std::optional<Path> &path, std::string_view remedy) {
    path &&exists(*path) ? found(what, path->string()) : fault(what, remedy);
  }

  void prefer(std::string_view what, const std::optional<Path> &path, std::string_view otherwise) {
    path ? found(what, path->string()) : note(what, otherwise);
  }

  bool isHealthy() const { return healthy_; }

private:
  static void line(std::string_view verdict, std::string_view what, std::string_view detail) {
    fmt::print("{:<6} {:<16} {}\n", verdict, what, detail);
  }

  bool healthy_ = true;
};

void checkParts(Report &report) {
  constexpr std::pair<const char *, const char *> kParts[] = {
      {"headers", toolkit::kIncludeFolder},
      {"compiler passes", toolkit::kCompilerPasses},
      {"libdevice", toolkit::kLibdevice},
      {"CPU driver", toolkit::kCpuDriver},
      {"JIT compiler", toolkit::kJitProgram}};
  for (const auto &[what, place] : kParts)
    report.require(what, toolkitPath(place),
                   toolkitPath(place).string() + " is missing: build or install cuweft again");
}

void checkTools(Report &report) {
  report.require("Clang", findLlvmTool("clang++"), "missing: install clang-22, or set CUWEFT_LLVM");
  report.require("lld", findLlvmTool("ld.lld"), "missing: install lld-22, or set CUWEFT_LLVM");
  report.prefer("GCC", findProgram("g++"),
                isLlvmBundled() ? "missing: CUDA C++ needs your system's package g++"
                                : "missing, so Clang compiles C and C++ sources too");
  report.prefer("OpenMP", findOpenMpLibrary(), "missing: -fopenmp needs libomp-22-dev");
  report.prefer("MPI", findProgram("mpicxx"),
                "missing, which matters only to programs that use MPI");
  report.found("Python support", toolkitPath(toolkit::kPythonFolder).string());
  const bool debianCccl = exists(Path("/usr/include/thrust/version.h"));
  report.prefer("CCCL", findBundledCccl(),
                fmt::format("{}: install micromamba, and run scripts/setup",
                            debianCccl
                                ? "the system's. Debian 12's lacks most of <cuda/barrier>, "
                                  "<cuda/pipeline>, <cuda/atomic> and CCCL 2 and 3's additions"
                                : "missing, so there is no Thrust, CUB or libcu++"));
}

void checkSurroundings(Report &report) {
  const auto nvcc = findProgram("nvcc");
  if (std::error_code ignored; nvcc && equivalent(*nvcc, toolkitPath("bin/nvcc"), ignored))
    report.found("nvcc", nvcc->string());
  else
    report.note("nvcc", fmt::format("{}: for make and CMake, run eval \"$(cuweft env)\"",
                                    nvcc ? nvcc->string() + " is not ours" : "not on the PATH"));
  report.prefer("cache", cacheRoot(),
                "none, so every run compiles afresh: set HOME or CUWEFT_CACHE");
  if (const auto gpu = findGpu())
    report.found("GPU", fmt::format("{} (sm_{})", gpu->name, gpu->architecture));
  else
    report.note("GPU", "none, so programs run on the CPU");
}

void tryProgram(Report &report) {
  ScratchFolder scratch;
  const Path source = scratch.newFile("trial.cu"), program = scratch.newFile("trial");
  writeFile(source, kTrialProgram);
  Outcome outcome =
      Process({toolkitPath("bin/nvcc"), "-arch=native", source, "-o", program}).finish();
  if (outcome.status) return report.fault("trial program", "did not build:\n" + outcome.output);
  outcome = Process({program}).finish();
  if (outcome.status) return report.fault("trial program", "failed: " + outcome.output);
  report.found("trial program", "ran on " + outcome.output);
}

} // namespace

int doctor(CLI::App &app, const Words &arguments) {
  parse(app, arguments);
  Report report;
  report.found("cuweft", fmt::format("{} in {}", CUWEFT_VERSION, toolkitRoot().string()));
  checkParts(report);
  checkTools(report);
  checkSurroundings(report);
  if (report.isHealthy()) tryProgram(report);
  return report.isHealthy() ? 0 : 1;
}

} // namespace cuweft::cli
