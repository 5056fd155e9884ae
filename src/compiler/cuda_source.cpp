#include "compiler/cuda_source.h"

#include <algorithm>
#include <set>
#include <sstream>

#include "command/encoding.h"
#include "command/error.h"
#include "command/process.h"
#include "compiler/clang_command.h"
#include "compiler/device_code.h"
#include "compiler/foreign_toolkit.h"
#include "compiler/plugin_protocol.h"
#include "support/demangle.h"

namespace cuweft::compiler {
namespace {

// Without this, the mistake would only show when the program loads its device code.
std::string describeUndefined(const Path &source, const DeviceCode &code) {
  std::string errors;
  for (const std::string &name : code.undefinedSymbols())
    errors += fmt::format("{}: error: device code uses '{}', which this file does not define "
                          "(if another does, build both with -rdc=true)\n",
                          source.string(), demangled(name));
  return errors;
}

// A bad statement is worth a second compilation, which tells its place in the source.
std::string describeBadPtx(const Path &source, const DeviceCode &code, const Words &command,
                           const Path &ptxFile) {
  auto fault = code.findFault();
  if (!fault) return {};
  if (fault->isInStatement && fault->location.file.empty() &&
      Process(command + Words{"-gline-directives-only"}).finish().status == 0)
    if (const auto located = DeviceCode(readFile(ptxFile)).findFault()) fault = located;
  const auto &[file, line, column] = fault->location;
  return fmt::format("{}: error: {}\n",
                     file.empty() ? source.string() : fmt::format("{}:{}:{}", file, line, column),
                     fault->message);
}

// It keeps apart the static names of two sources, or of one source that is compiled twice.
std::string unitName(const Options &options, const Path &source) {
  const std::string identity = absolute(source).string() + joinWords(options.preprocessor);
  return fmt::format("{:x}", std::hash<std::string>()(identity));
}

// The driver's side of the file of remedies.
class Remedies {
public:
  Remedies(ScratchFolder &scratch, bool verbose)
      : scratch_(scratch), file_(scratch.newFile("remedies")), verbose_(verbose),
        arguments_({"-mllvm", "-cuweft-remedies=" + file_.string()}) {
    writeFile(file_, {});
  }

  // For both sides.
  const Words &arguments() const { return arguments_; }

  // Whether there are more of them, so that another try may get further.
  bool update() {
    const size_t known = lines_.size();
    std::istringstream text(readFile(file_));
    for (std::string line; std::getline(text, line);)
      if (lines_.insert(line).second) heed(line);
    return lines_.size() > known;
  }

private:
  void heed(const std::string &line) {
    const std::string value = line.substr(line.find(' ') + 1);
    if (line.starts_with(kNoteLine) && verbose_) fmt::print(stderr, "{}\n", value);
    if (line.starts_with(kFlagLine)) arguments_ += {value};
    if (line.starts_with(kWideFileLine)) {
      const Path copy = scratch_.newFile("converted");
      writeFile(copy, plainText(readFile(value), value));
      arguments_ += {"-Xclang", "-remap-file", "-Xclang", value + ';' + copy.string()};
    }
  }

  ScratchFolder &scratch_;
  Path file_;
  bool verbose_;
  Words arguments_;
  std::set<std::string> lines_;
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

Attempt attempt(const Options &options, const CudaJob &job, const Words &forDevice,
                const Words &forHost, const Path &ptxFile) {
  const bool withHost = !job.object.empty();
  if (withHost) announce(options, forHost);
  if (!announce(options, forDevice)) return {true};

  Process device(forDevice);
  std::optional<Process> host;
  if (withHost) host.emplace(forHost);

  Attempt result;
  if (!result.record(device.finish())) return result;
  result.ptx = readFile(ptxFile);
  if (!job.checkPtx && !host) return result;
  const DeviceCode code(result.ptx);
  if (job.checkPtx && !result.recordErrors(describeBadPtx(job.source, code, forDevice, ptxFile)))
    return result;
  const bool relocatable = options.device.relocatable;
  if (host && (relocatable || result.recordErrors(describeUndefined(job.source, code))))
    result.record(host->finish(code.forHost(relocatable, options.device.debug && !job.assembly)));
  return result;
}

} // namespace

bool announce(const Options &options, const Words &command) {
  if (options.verbose) fmt::print(stderr, "#$ {}\n", joinWords(command));
  return !options.dryRun;
}

CudaResult compileCuda(const Options &options, const CudaJob &job, ScratchFolder &scratch) {
  const std::string unit = unitName(options, job.source);
  const Path ptxFile = scratch.newFile("device.ptx");
  const Words common = {job.source, job.colours ? "-fcolor-diagnostics" : "-fno-color-diagnostics"};
  const Words device =
      deviceCommand(options, unit) + common + Words{"-S", "-o", ptxFile} + job.dependencyArguments;
  Words host = hostCommand(options, unit) + common + Words{"-c", "-o", job.object};
  if (job.assembly) host += {"-S", "-fno-addrsig", "-g0"};

  for (Remedies remedies(scratch, options.verbose);;) {
    Attempt result =
        attempt(options, job, device + remedies.arguments(), host + remedies.arguments(), ptxFile);
    if (!result.succeeded && remedies.update()) continue;
    explainLackingHeaders(result.diagnostics);
    return {result.succeeded, std::move(result.ptx), formatDistinct(result.diagnostics)};
  }
}

std::string readPtxSource(const Options &options, const Path &source) {
  std::string text = plainText(readFile(source), source.string());
  try {
    options.device.checkPtx ? ptx::parse(text) : ptx::parseOutline(text);
  } catch (const ptx::Error &error) {
    throw Error("in '{}': {}", source.string(), error.what());
  }
  return text;
}

// The host's side is that of an empty source.
void wrapPtx(Options options, const Path &source, const Path &object) {
  options.device.relocatable = true;
  const Words command =
      hostCommand(options, unitName(options, source)) + Words{"/dev/null", "-c", "-o", object};
  if (!announce(options, command)) return;
  const Outcome outcome =
      Process(command).finish(DeviceCode(readPtxSource(options, source)).forHost(true, false));
  fmt::print(stderr, "{}", outcome.output);
  if (outcome.status) throw StepFailed{};
}

} // namespace cuweft::compiler
