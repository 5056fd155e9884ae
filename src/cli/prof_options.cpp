#include "cli/prof_options.h"

#include "command/error.h"

#include <algorithm>
#include <span>

namespace cuweft::prof {
namespace {

struct Option {
  std::string_view name, brief;
  std::string_view value; // Empty if it takes none.
  void (*apply)(Request &, const std::string &value);
  std::string_view help = "Accepted, with no effect";
};

bool isOn(const std::string &value) {
  if (value == "true" || value == "on" || value == "yes") return true;
  if (value == "false" || value == "off" || value == "no") return false;
  throw Error("'{}' is neither true nor false", value);
}

bool startsAtProfilerCall(const std::string &range) {
  if (range == "none" || range == "cudaProfilerApi") return range != "none";
  throw Error("the capture range '{}' is not supported: use cudaProfilerApi", range);
}

std::string pageNamed(const std::string &name) {
  return name.ends_with(".html") ? name : name + ".html";
}

#define DO(...)                                                                                    \
  []([[maybe_unused]] Request &r, [[maybe_unused]] const std::string &value) { __VA_ARGS__; }
// clang-format off
constexpr Option kOwnOptions[] = {
  {"--json", "", "FILE", DO(r.json = value), "Write all findings as JSON"},
  {"--html", "", "FILE", DO(r.html = value), "Write a page that needs no other file"},
  {"--trace", "", "FILE", DO(r.trace = value), "Write the timeline in the Chrome trace format"},
  {"--log", "", "FILE", DO(r.log = value), "Write the summary there, and not to stderr"},
  {"--no-counters", "", "", DO(r.counts = false), "Only time the program, at its usual speed"},
  {"--metrics", "", "", DO(r.summary.listsMetrics = true), "List every counter of each kernel"},
  {"--timeline", "", "", DO(r.summary.listsDeviceWork = true), "List each kernel and copy in order"},
  {"--paused", "", "", DO(r.startsPaused = true), "Record nothing before cudaProfilerStart"},
};

constexpr auto kCountAll = DO(r.counts = r.summary.listsMetrics = true);

constexpr Option kNvprofOptions[] = {
  {"--metrics", "-m", "NAMES", kCountAll, "Count, and list every counter under Nsight Compute's names"},
  {"--events", "-e", "NAMES", kCountAll, "The same"},
  {"--analysis-metrics", "", "", kCountAll, "The same"},
  {"--unified-memory-profiling", "", "MODE", DO(r.counts |= value != "off"), "Count, and follow managed memory"},
  {"--print-gpu-trace", "", "", DO(r.summary.listsDeviceWork = true), "List each kernel and copy in order"},
  {"--export-profile", "-o", "FILE", DO(r.html = value, r.counts = true), "Count, and write a page for nvvp"},
  {"--log-file", "", "FILE", DO(r.log = value), "Write the summary there"},
  {"--profile-from-start", "", "on|off", DO(r.startsPaused = !isOn(value)), "With off, wait for cudaProfilerStart"},
  {"--print-summary", "-s", "", DO()},
  {"--print-gpu-summary", "", "", DO()},
  {"--print-api-summary", "", "", DO()},
  {"--profile-child-processes", "", "", DO()},
  {"--force-overwrite", "-f", "", DO()},
};

constexpr Option kNsysOptions[] = {
  {"--stats", "", "true|false", DO(r.printsSummary = isOn(value)), "Print the summary"},
  {"--output", "-o", "NAME", DO(r.html = pageNamed(value)), "Write NAME.html, and not report.html"},
  {"--capture-range", "-c", "RANGE", DO(r.startsPaused = startsAtProfilerCall(value)), "With cudaProfilerApi, wait for cudaProfilerStart"},
  {"--cuda-um-gpu-page-faults", "", "true|false", DO(r.counts |= isOn(value)), "Count, and follow managed memory"},
  {"--cuda-um-cpu-page-faults", "", "true|false", DO(r.counts |= isOn(value)), "The same"},
  {"--trace", "-t", "APIS", DO(), "CUDA and NVTX are always traced, and nothing else is"},
  {"--sample", "-s", "MODE", DO()},
  {"--show-output", "-w", "true|false", DO()},
  {"--force-overwrite", "-f", "true|false", DO()},
};

constexpr Option kNcuOptions[] = {
  {"--metrics", "", "NAMES", kCountAll, "List every counter of each kernel"},
  {"--set", "", "SET", kCountAll, "The same"},
  {"--section", "", "SECTION", kCountAll, "The same"},
  {"--export", "-o", "NAME", DO(r.html = pageNamed(value)), "Write NAME.html"},
  {"--log-file", "", "FILE", DO(r.log = value), "Write the summary there"},
  {"--profile-from-start", "", "on|off", DO(r.startsPaused = !isOn(value)), "With off, wait for cudaProfilerStart"},
  {"--target-processes", "", "WHICH", DO()},
  {"--import-source", "", "yes|no", DO()},
  {"--force-overwrite", "-f", "", DO()},
};
// clang-format on
#undef DO

struct Dialect {
  std::string_view command;
  std::span<const Option> options;
  Request defaults;
};

Dialect dialectOf(std::string_view command) {
  if (command == "nvprof") return {"nvprof", kNvprofOptions, {.counts = false}};
  if (command == "ncu") return {"ncu", kNcuOptions};
  if (command == "nvvp") return {"nvvp", {}, {.printsSummary = false, .opensPage = true}};
  if (command == "nsys")
    return {"nsys profile",
            kNsysOptions,
            {.html = "report.html", .counts = false, .printsSummary = false}};
  return {"cuweft prof", kOwnOptions};
}

std::string usageOf(const Dialect &dialect) {
  std::string text = fmt::format("Usage: {0} [OPTION...] [--] PROGRAM [ARGUMENT...]\n"
                                 "       {0} [OPTION...] FILE.cu [NVCC FLAG...] [-- ARGUMENT...]\n",
                                 dialect.command);
  if (dialect.defaults.opensPage) text += fmt::format("       {} PAGE\n", dialect.command);
  for (const Option &option : dialect.options) {
    const std::string form = fmt::format(
        "{}{}{} {}", option.brief, option.brief.empty() ? "" : ", ", option.name, option.value);
    text += fmt::format("  {:38} {}\n", form, option.help);
  }
  return text;
}

} // namespace

Request parseRequest(std::string_view command, Words arguments) {
  const Dialect dialect = dialectOf(command);
  auto next = arguments.begin();
  if (command == "nsys" && next != arguments.end() && !next->starts_with('-') &&
      *next++ != "profile")
    throw Error("'nsys {}' is not supported: use 'nsys profile --stats=true'", arguments[0]);

  Request request = dialect.defaults;
  while (next != arguments.end() && next->starts_with('-')) {
    const std::string &word = *next++;
    if (word == "--") break;
    if (word == "--help" || word == "-h") return {.usage = usageOf(dialect)};
    if (word == "--version" || word == "-V") return {.usage = "cuweft " CUWEFT_VERSION "\n"};
    const std::string name = word.substr(0, word.find('='));
    const auto option = std::ranges::find_if(
        dialect.options, [&](const Option &it) { return it.name == name || it.brief == name; });
    if (option == dialect.options.end())
      throw Error("{} does not support '{}': see --help", dialect.command, name);

    std::string value;
    if (name != word)
      value = word.substr(name.size() + 1);
    else if (!option->value.empty() && next != arguments.end() && *next != "--")
      value = *next++;
    if (value.empty() != option->value.empty())
      throw Error("'{}' {} value", name, value.empty() ? "needs a" : "takes no");
    option->apply(request, value);
  }
  if (next == arguments.end())
    throw Error("{} needs a program to run: see --help", dialect.command);
  request.program = {next, arguments.end()};
  return request;
}

} // namespace cuweft::prof
