#include "compiler/cuda_source.h"
#include "support/demangle.h"

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "abi/module_image.h"
#include "command/error.h"
#include "command/process.h"
#include "command/toolkit.h"
#include "compiler/clang_command.h"
#include "compiler/device_symbols.h"
#include "compiler/dialect/dialect.h"
#include "compiler/foreign_toolkit.h"
#include "compiler/ptx_check.h"
#include "debug/dwarf/host_dwarf.h"

namespace cuweft::compiler {
namespace {

// Each try mends every error that it sees, but one kind of error can hide another.
constexpr int kMaxTries = 8;

std::string makeImage(const std::string &ptx, bool relocatable) {
  using Header = abi::ModuleImageHeader;
  const std::string root = toolkitRoot();
  Header header{{},
                Header::kVersion,
                relocatable ? Header::kRelocatable : 0,
                root.size() + 1,
                ptx.size() + 1};
  std::ranges::copy(Header::kMagic, header.magic);
  return std::string(reinterpret_cast<const char *>(&header), sizeof header) + root + '\0' + ptx +
         '\0';
}

// Device code that we cannot read may still run on a GPU, so it only goes without.
std::string standInFor(const std::string &ptx) {
  try {
    const ptx::Module module = ptx::parse(ptx);
    return debug::writeStandIn(debug::DeviceInfo(module));
  } catch (const ptx::Error &) {
    return {};
  }
}

// Without this, the mistake would only show when the program loads its device code.
std::string describeUndefined(const Path &source, std::string_view ptx) {
  std::string errors;
  for (const auto &[kind, name] : deviceSymbols(ptx))
    if (kind == DeviceSymbol::Needed)
      errors += fmt::format("{}: error: {} '{}', which this file does not define "
                            "(if another does, build both with -rdc=true)\n",
                            source.string(), kUndefinedError, demangled(std::string(name)));
  return errors;
}

// A bad statement is worth a second compilation, which tells its place in the source.
std::string describeBadPtx(const Path &source, const Words &command, const Path &ptxFile) {
  auto fault = findPtxFault(readFile(ptxFile));
  if (!fault) return {};
  if (fault->isInStatement && fault->location.file.empty() &&
      Process(command + Words{"-gline-directives-only"}).finish().status == 0)
    if (const auto located = findPtxFault(readFile(ptxFile))) fault = located;
  const auto &[file, line, column] = fault->location;
  return fmt::format("{}: error: {}\n",
                     file.empty() ? source.string() : fmt::format("{}:{}:{}", file, line, column),
                     fault->message);
}

// It keeps apart the static names of two sources, or of one source that is compiled twice.
std::string unitName(const Options &options, const CudaJob &job) {
  const std::string identity = absolute(job.source).string() + joinWords(options.preprocessor);
  return fmt::format("{:x}", std::hash<std::string>()(identity));
}

struct Commands {
  Words device, host;
};

struct Attempt {
  bool succeeded = false;
  std::string ptx;
  std::vector<Diagnostic> diagnostics;

  bool record(const Outcome &outcome) {
    std::ranges::move(parseDiagnostics(outcome.output), std::back_inserter(diagnostics));
    return succeeded = outcome.status == 0;
  }

  bool recordErrors(const std::string &errors) { return record({int(!errors.empty()), errors}); }
};

Attempt attempt(const Options &options, const CudaJob &job, const Commands &commands,
                const Path &ptxFile) {
  const bool withHost = !job.object.empty();
  if (withHost) announce(options, commands.host);
  if (!announce(options, commands.device)) return {true};

  Process device(commands.device);
  std::optional<Process> host;
  if (withHost) host.emplace(commands.host);

  Attempt result;
  if (!result.record(device.finish())) return result;
  result.ptx = readFile(ptxFile);
  if (job.checkPtx && !result.recordErrors(describeBadPtx(job.source, commands.device, ptxFile)))
    return result;
  if (!host) return result;
  if (!options.device.relocatable &&
      !result.recordErrors(describeUndefined(job.source, result.ptx)))
    return result;
  const std::string standIn = options.device.debug && !job.assembly ? standInFor(result.ptx) : "";
  result.record(host->finish(makeImage(result.ptx, options.device.relocatable) + standIn));
  return result;
}

} // namespace

bool announce(const Options &options, const Words &command) {
  if (options.verbose) fmt::print(stderr, "#$ {}\n", joinWords(command));
  return !options.dryRun;
}

CudaResult compileCuda(const Options &options, const CudaJob &job, ScratchFolder &scratch) {
  const std::string unit = unitName(options, job);
  const Path ptxFile = scratch.newFile("device.ptx");
  const Words common = {job.source, job.colours ? "-fcolor-diagnostics" : "-fno-color-diagnostics"};
  Commands commands = {deviceCommand(options, unit) + common + Words{"-S", "-o", ptxFile},
                       hostCommand(options, unit) + common + Words{"-c", "-o", job.object}};
  if (job.assembly) commands.host += {"-S", "-fno-addrsig", "-g0"};
  commands.device += job.dependencyArguments;

  Dialect dialect(scratch);
  for (int tries = 1;; ++tries) {
    const Commands mended = {dialect.forDevice(commands.device), dialect.forHost(commands.host)};
    Attempt result = attempt(options, job, mended, ptxFile);
    explainLackingHeaders(result.diagnostics);
    dialect.showOriginals(result.diagnostics);
    if (result.succeeded || tries == kMaxTries || !dialect.mend(result.diagnostics))
      return {result.succeeded, std::move(result.ptx), formatDistinct(result.diagnostics)};
  }
}

} // namespace cuweft::compiler
