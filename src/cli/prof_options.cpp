// The profiler's command lines: ours, and those of NVIDIA's tools.
#include "cli/commands.h"
#include "cli/prof.h"
#include "command/error.h"
#include "command/files.h"
#include "support/launch_filter.h"

namespace cuweft::cli {
namespace {

constexpr char kNoEffect[] = "Accepted, with no effect";
constexpr auto kInFront = Target::Options::OnlyInFront;

std::string pageNamed(const std::string &name) {
  return name.empty() || name.ends_with(".html") ? name : name + ".html";
}

void addLogAndStart(CLI::App &app, ProfileOptions &options) {
  app.add_option_function<std::string>(
         "--log-file",
         [&](const std::string &name) {
           if (name == "stdout" || name == "%1")
             options.stream = stdout;
           else if (name == "stderr" || name == "%2")
             options.stream = stderr;
           else
             options.log = name;
         },
         "Write the summary there")
      ->type_name("FILE");
  app.add_option_function<bool>(
      "--profile-from-start", [&](bool isOn) { options.startsPaused = !isOn; },
      "With off, wait for cudaProfilerStart");
}

CLI::Option *addList(CLI::App &app, const char *names, Words &words, const char *help) {
  return app.add_option(names, words, help)->delimiter(',')->allow_extra_args(false)->take_all();
}

void addMetrics(CLI::App &app, const char *names, Words &metrics) {
  addList(app, names, metrics, "Count, and list these metrics")->type_name("NAME,...");
  app.add_flag_callback(
      "--query-metrics",
      [] {
        for (const prof::NamedMetric &metric : prof::allMetrics()) fmt::print("{}\n", metric.name);
        throw StepFailed{0};
      },
      "List the metrics that there are");
}

int nsysStats(CLI::App &app, const Words &arguments) {
  using enum prof::Span::Kind;
  const std::map<std::string, prof::Span::Kind> kinds = {
      {"cuda_gpu_kern_sum", Kernel}, {"gpukernsum", Kernel}, {"cuda_gpu_mem_time_sum", Transfer},
      {"gpumemtimesum", Transfer},   {"cuda_api_sum", Call}, {"cudaapisum", Call},
      {"nvtx_sum", Range},           {"nvtxsum", Range}};
  std::string file, format = "column", output = "-";
  Words reports;
  app.name("nsys stats");
  app.add_option("FILE", file, "What nsys profile has written")->required();
  addList(app, "-r,--report", reports, "Only these tables")->check(CLI::IsMember(kinds));
  app.add_option("-f,--format", format, "How to print them")
      ->check(CLI::IsMember({"column", "table", "csv"}));
  app.add_option("-o,--output", output,
                 "Write each as NAME_REPORT.csv; a dot stands for the file's name")
      ->type_name("NAME");
  for (const char *name : {"--force-export", "--force-overwrite"}) app.add_option(name, kNoEffect);
  app.add_flag("-q,--quiet")->description(kNoEffect);
  parse(app, arguments);
  if (reports.empty())
    reports = {"nvtx_sum", "cuda_api_sum", "cuda_gpu_kern_sum", "cuda_gpu_mem_time_sum"};

  prof::Profile profile = prof::readTrace(readFile(file), file);
  if (format != "csv" && output == "-") {
    std::erase_if(profile.spans, [&](const prof::Span &span) {
      return std::ranges::none_of(reports, [&](auto &name) { return kinds.at(name) == span.kind; });
    });
    fmt::print("{}", summaryOf(profile, {.listsAll = true}));
    return 0;
  }
  if (output == ".") output = Path(file).replace_extension();
  for (const std::string &name : reports) {
    const std::string table = nsysCsvOf(profile, kinds.at(name));
    output == "-" ? fmt::print("{}\n", table)
                  : writeFile(fmt::format("{}_{}.csv", output, name), table);
  }
  return 0;
}

// As NVIDIA's nsys names its report.
std::string traceNamed(std::string name) {
  constexpr char kEnding[] = ".nsys-rep";
  for (unsigned number = 1; name.empty(); ++number)
    if (const std::string free = fmt::format("report{}", number); !exists(Path(free + kEnding)))
      name = free;
  return name + kEnding;
}

} // namespace

int profileProgram(CLI::App &app, const Words &arguments) {
  ProfileOptions options;
  app.add_option("--json", options.json, "Write all findings as JSON")->type_name("FILE");
  app.add_option("--html", options.html, "Write a page that needs no other file")
      ->type_name("FILE");
  app.add_option("--trace", options.trace, "Write the timeline in the Chrome trace format")
      ->type_name("FILE");
  app.add_option("--log", options.log, "Write the summary there, and not to stderr")
      ->type_name("FILE");
  app.add_flag("!--no-counters", options.counts, "Only time the program, at its usual speed");
  app.add_flag("--metrics")->description("List every counter of each kernel");
  app.add_flag("--timeline", options.summary.listsDeviceWork, "List each kernel and copy in order");
  app.add_flag("--paused", options.startsPaused, "Record nothing before cudaProfilerStart");
  Target target(app, arguments);
  if (app.count("--metrics"))
    options.summary = {prof::basicMetrics(), true, options.summary.listsDeviceWork, true};
  return profile(target, options);
}

int nvprof(CLI::App &app, const Words &arguments) {
  ProfileOptions options;
  std::string paging = "off";
  Words metrics;
  addMetrics(app, "-m,--metrics,-e,--events", metrics);
  app.add_flag("--analysis-metrics")->description("Count, and list every metric");
  app.add_flag("--csv")->description("Print a table of comma-separated values");
  app.add_option("--unified-memory-profiling", paging, "Count, and follow managed memory");
  app.add_flag("--print-gpu-trace", options.summary.listsDeviceWork,
               "List each kernel and copy in order");
  app.add_option("-o,--export-profile", options.html, "Count, and write a page for nvvp");
  addLogAndStart(app, options);
  for (const char *name : {"-s,--print-summary", "--print-gpu-summary", "--print-api-summary",
                           "--profile-child-processes", "-f,--force-overwrite"})
    app.add_flag(name)->description(kNoEffect);
  Target target(app, arguments, kInFront);
  options.summary.metrics =
      prof::findMetrics(app.count("--analysis-metrics") ? Words{"all"} : metrics);
  options.summary.listsAll = !options.summary.metrics.empty();
  options.counts = options.summary.listsAll || paging != "off" || !options.html.empty();
  if (app.count("--csv"))
    options.table = [&](const prof::Profile &profile) {
      return nvprofCsvOf(profile, options.summary);
    };
  return profile(target, options);
}

int nsys(CLI::App &app, const Words &arguments) {
  const bool hasCommand = !arguments.empty() && !arguments[0].starts_with('-');
  if (hasCommand && arguments[0] == "stats")
    return nsysStats(app, {arguments.begin() + 1, arguments.end()});
  if (hasCommand && arguments[0] != "profile")
    throw Error("'nsys {}' is not supported: there are 'nsys profile' and 'nsys stats'",
                arguments[0]);
  ProfileOptions options{.stream = stdout, .counts = false, .printsSummary = false};
  std::string range = "none";
  app.name("nsys profile");
  app.add_option("--stats", options.printsSummary, "With true, print the summary");
  app.add_option("-o,--output", options.html, "Write NAME.html and NAME.nsys-rep")
      ->type_name("NAME");
  app.add_option("-c,--capture-range", range, "With cudaProfilerApi, wait for cudaProfilerStart")
      ->check(CLI::IsMember({"none", "cudaProfilerApi"}));
  for (const char *name : {"--cuda-um-gpu-page-faults", "--cuda-um-cpu-page-faults"})
    app.add_option_function<bool>(
        name, [&](bool isOn) { options.counts |= isOn; },
        "With true, count, and follow managed memory");
  app.add_option("-t,--trace", "CUDA and NVTX are always traced, and nothing else is");
  for (const char *name : {"-s,--sample", "-w,--show-output", "-f,--force-overwrite"})
    app.add_option(name, kNoEffect);
  Target target(app, {arguments.begin() + hasCommand, arguments.end()}, kInFront);
  Path name = options.html;
  if (name.extension() == ".html" || name.extension() == ".nsys-rep") name.replace_extension();
  options.trace = traceNamed(name);
  options.html = pageNamed(name.empty() ? "report" : name.string());
  options.startsPaused = range != "none";
  return profile(target, options);
}

int ncu(CLI::App &app, const Words &arguments) {
  ProfileOptions options{.stream = stdout};
  Words metrics;
  LaunchFilter launches;
  std::string kernel, page = "details";
  addMetrics(app, "--metrics", metrics);
  for (const char *name : {"--set", "--section"})
    app.add_option(name, "List every counter of each kernel")->take_all();
  app.add_option("-k,--kernel-name", kernel,
                 "Only the kernels of this name, or that match regex:PATTERN");
  app.add_option("-s,--launch-skip", launches.skipped, "Leave out so many of their first launches");
  app.add_option("-c,--launch-count", launches.count, "Then take only so many");
  app.add_flag("--csv")->description("Print each launch's metrics as comma-separated values");
  app.add_option("--page", page, "With raw, all metrics, and with --csv a column for each")
      ->check(CLI::IsMember({"details", "raw"}));
  app.add_option("-o,--export", options.html, "Write NAME.html")->type_name("NAME");
  addLogAndStart(app, options);
  for (const char *name : {"--target-processes", "--import-source", "--clock-control",
                           "--cache-control", "--replay-mode"})
    app.add_option(name, kNoEffect);
  app.add_flag("-f,--force-overwrite")->description(kNoEffect);
  Target target(app, arguments, kInFront);
  options.html = pageNamed(options.html);
  if (kernel.starts_with("regex:"))
    launches.included = kernel.substr(sizeof "regex:" - 1);
  else if (!kernel.empty())
    launches.included = '^' + literalPattern(kernel) + '$';
  launches.publish();
  const bool listsAll =
      app.count("--set") + app.count("--section") + app.count("--csv") || page == "raw";
  options.summary = {.metrics =
                         prof::findMetrics(metrics.empty() && listsAll ? Words{"all"} : metrics),
                     .listsTimes = app.count("-k") + app.count("-s") + app.count("-c") == 0,
                     .listsAll = true};
  if (app.count("--csv"))
    options.table = [&](const prof::Profile &profile) {
      return ncuCsvOf(profile, options.summary.metrics, page == "raw");
    };
  return profile(target, options);
}

int nvvp(CLI::App &app, const Words &arguments) {
  Target target(app, arguments, kInFront);
  return profile(target, {.printsSummary = false, .opensPage = true});
}

} // namespace cuweft::cli
