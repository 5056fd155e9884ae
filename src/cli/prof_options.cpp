// The profiler's command lines: ours, and those of NVIDIA's tools.
#include "cli/commands.h"
#include "cli/prof.h"
#include "command/error.h"

namespace cuweft::cli {
namespace {

constexpr char kNoEffect[] = "Accepted, with no effect";
constexpr auto kInFront = Target::Options::OnlyInFront;

std::string pageNamed(const std::string &name) {
  return name.empty() || name.ends_with(".html") ? name : name + ".html";
}

void addLogAndStart(CLI::App &app, ProfileOptions &options) {
  app.add_option("--log-file", options.log, "Write the summary there")->type_name("FILE");
  app.add_option_function<bool>(
      "--profile-from-start", [&](bool isOn) { options.startsPaused = !isOn; },
      "With off, wait for cudaProfilerStart");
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
  app.add_flag("--metrics", options.summary.listsMetrics, "List every counter of each kernel");
  app.add_flag("--timeline", options.summary.listsDeviceWork, "List each kernel and copy in order");
  app.add_flag("--paused", options.startsPaused, "Record nothing before cudaProfilerStart");
  Target target(app, arguments);
  return profile(target, options);
}

int nvprof(CLI::App &app, const Words &arguments) {
  ProfileOptions options;
  std::string paging = "off";
  app.add_option("-m,--metrics", "Count, and list every counter");
  app.add_option("-e,--events", "The same");
  app.add_flag("--analysis-metrics")->description("The same");
  app.add_option("--unified-memory-profiling", paging, "Count, and follow managed memory");
  app.add_flag("--print-gpu-trace", options.summary.listsDeviceWork,
               "List each kernel and copy in order");
  app.add_option("-o,--export-profile", options.html, "Count, and write a page for nvvp");
  addLogAndStart(app, options);
  for (const char *name : {"-s,--print-summary", "--print-gpu-summary", "--print-api-summary",
                           "--profile-child-processes", "-f,--force-overwrite"})
    app.add_flag(name)->description(kNoEffect);
  Target target(app, arguments, kInFront);
  options.summary.listsMetrics =
      app.count("-m") + app.count("-e") + app.count("--analysis-metrics");
  options.counts = options.summary.listsMetrics || paging != "off" || !options.html.empty();
  return profile(target, options);
}

int nsys(CLI::App &app, const Words &arguments) {
  const bool hasCommand = !arguments.empty() && !arguments[0].starts_with('-');
  if (hasCommand && arguments[0] != "profile")
    throw Error("'nsys {}' is not supported: use 'nsys profile --stats=true'", arguments[0]);
  ProfileOptions options{.html = "report", .counts = false, .printsSummary = false};
  std::string range = "none";
  app.name("nsys profile");
  app.add_option("--stats", options.printsSummary, "With true, print the summary");
  app.add_option("-o,--output", options.html, "Write NAME.html, and not report.html")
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
  options.html = pageNamed(options.html);
  options.startsPaused = range != "none";
  return profile(target, options);
}

int ncu(CLI::App &app, const Words &arguments) {
  ProfileOptions options;
  for (const char *name : {"--metrics", "--set", "--section"})
    app.add_option(name, "List every counter of each kernel");
  app.add_option("-o,--export", options.html, "Write NAME.html")->type_name("NAME");
  addLogAndStart(app, options);
  for (const char *name : {"--target-processes", "--import-source"})
    app.add_option(name, kNoEffect);
  app.add_flag("-f,--force-overwrite")->description(kNoEffect);
  Target target(app, arguments, kInFront);
  options.html = pageNamed(options.html);
  options.summary.listsMetrics =
      app.count("--metrics") + app.count("--set") + app.count("--section");
  return profile(target, options);
}

int nvvp(CLI::App &app, const Words &arguments) {
  Target target(app, arguments, kInFront);
  return profile(target, {.printsSummary = false, .opensPage = true});
}

} // namespace cuweft::cli
