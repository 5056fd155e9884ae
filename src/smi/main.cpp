// nvidia-smi for the CPU devices. Where NVIDIA's finds a GPU, that runs in our place.
#include "command/error.h"
#include "command/process.h"
#include "cpu/base/identity.h"
#include "cpu/memory/capacity.h"
#include "smi/fields.h"
#include "support/settings.h"
#include "support/toolkit_layout.h"

#include <CLI/CLI.hpp>
#include <cuda.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>
#include <thread>

namespace cuweft::smi {
namespace {

// Scripts rely on these statuses, and on the message going to stdout.
struct Refusal {
  enum Status { BadArgument = 2, NoDevice = 6 };
  std::string message;
  Status status = BadArgument;
};

struct Request {
  enum class View { Table, List, Report, DeviceQuery, ProcessQuery, Text };

  View view = View::Table;
  std::vector<int> devices;
  std::vector<const Field *> fields;
  std::vector<std::string_view> sections;
  Words format;
  std::string text;
  std::chrono::milliseconds period{};

  bool hasFormat(const char *word) const { return std::ranges::count(format, word); }
};

Words listed(std::string list) {
  std::ranges::replace(list, ',', ' ');
  return splitWords(list);
}

int deviceNamed(const std::string &name) {
  const auto bus = cpu::BusId::parse(name.c_str());
  for (int device = 0; device < cpu::deviceCount(); ++device)
    if (name == std::to_string(device) || name == cpu::uuidText(device) ||
        (bus && bus->names(device)))
      return device;
  throw Refusal{"No devices were found", Refusal::NoDevice};
}

std::vector<const Field *> fieldsNamed(std::span<const Field> known, const std::string &list) {
  std::vector<const Field *> fields;
  for (const std::string &name : listed(list))
    if (!fields.emplace_back(findField(known, name)))
      throw Refusal{fmt::format("Field \"{}\" is not a valid field to query.", name)};
  if (fields.empty()) throw Refusal{"A query needs at least one field."};
  return fields;
}

std::string_view sectionNamed(std::string name) {
  constexpr std::pair<const char *, const char *> kSections[] = {{"MEMORY", "FB Memory Usage"},
                                                                 {"UTILIZATION", "Utilization"},
                                                                 {"TEMPERATURE", "Temperature"},
                                                                 {"POWER", "GPU Power Readings"},
                                                                 {"CLOCK", "Clocks"},
                                                                 {"PIDS", "Processes"}};
  std::ranges::transform(name, name.begin(), toupper);
  for (const auto &[word, section] : kSections)
    if (name == word) return section;
  throw Refusal{fmt::format("The CPU device has nothing to display for \"{}\".", name)};
}

std::string namesOf(std::span<const Field> fields) {
  std::string text;
  for (const Field &field : fields)
    text += fmt::format("{}{}{}{}\n", field.name, field.alias.empty() ? "" : " or ", field.alias,
                        field.read ? "" : " (always N/A)");
  return text;
}

std::string cudaVersion() {
  return fmt::format("{}.{}", CUDA_VERSION / 1000, CUDA_VERSION % 1000 / 10);
}

Request parse(Words arguments) {
  using View = Request::View;
  Request request;
  std::string parts, ids, format, ofDevices, ofProcesses;
  int seconds = 0, milliseconds = 0;
  CLI::App app("Show the devices, their memory and their processes", "nvidia-smi");
  app.option_defaults()->take_last();
  app.add_flag("-L,--list-gpus")->description("List the devices");
  app.add_flag("-q,-a,--query")->description("Show everything");
  app.add_option("-d,--display", parts,
                 "With -q: MEMORY, UTILIZATION, TEMPERATURE, POWER, CLOCK or PIDS");
  app.add_option("--query-gpu", ofDevices, "Show these fields of each device");
  app.add_option("--query-compute-apps", ofProcesses, "Show these fields of each process");
  app.add_flag("--help-query-gpu")->description("List the fields of a device");
  app.add_flag("--help-query-compute-apps")->description("List the fields of a process");
  app.add_option("--format", format, "csv[,noheader][,nounits]");
  app.add_option("-i,--id", ids, "Only these devices, by index, UUID or bus");
  app.add_option("-l,--loop", seconds, "Repeat, after so many seconds or else 5")->expected(0, 1);
  app.add_option("--loop-ms", milliseconds, "Repeat, after so many milliseconds; also -lms")
      ->check(CLI::PositiveNumber);
  app.set_version_flag("--version",
                       fmt::format("cuweft version : {}\nDRIVER version : {}\nCUDA Version   : {}",
                                   CUWEFT_VERSION, kDriverVersion, cudaVersion()));
  for (std::string &word : arguments) // CLI11 knows neither -lms nor -i=0.
    if (word.starts_with("-lms"))
      word.replace(0, 4, "--loop-ms");
    else if (word.size() > 3 && word[0] == '-' && word[2] == '=')
      word.erase(2, 1);
  try {
    app.parse(Words(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Success &done) {
    throw StepFailed{app.exit(done)};
  } catch (const CLI::ParseError &error) {
    throw Refusal{fmt::format("{}. -h lists the options of the CPU device.", error.what())};
  }

  if (app.count("--help-query-gpu")) return {.view = View::Text, .text = namesOf(deviceFields())};
  if (app.count("--help-query-compute-apps"))
    return {.view = View::Text, .text = namesOf(processFields())};
  if (app.count("-L")) request.view = View::List;
  if (app.count("-q")) request.view = View::Report;
  if (app.count("--query-gpu"))
    request = {.view = View::DeviceQuery, .fields = fieldsNamed(deviceFields(), ofDevices)};
  if (app.count("--query-compute-apps"))
    request = {.view = View::ProcessQuery, .fields = fieldsNamed(processFields(), ofProcesses)};
  if (app.count("-l")) milliseconds = 1000 * (seconds > 0 ? seconds : 5);
  request.period = std::chrono::milliseconds(milliseconds);
  request.format = listed(format);
  for (const std::string &part : listed(parts)) request.sections.push_back(sectionNamed(part));
  for (const std::string &id : listed(ids)) request.devices.push_back(deviceNamed(id));
  for (const std::string &word : request.format)
    if (word != "csv" && word != "noheader" && word != "nounits")
      throw Refusal{fmt::format("\"{}\" is not a format: use csv, noheader and nounits.", word)};
  if (request.devices.empty())
    for (int device = 0; device < cpu::deviceCount(); ++device) request.devices.push_back(device);
  return request;
}

std::vector<Subject> processesOf(const std::vector<int> &devices) {
  std::vector<Subject> subjects;
  for (const int device : devices)
    for (const Process &process : processesOn(device)) subjects.push_back({device, process});
  return subjects;
}

std::string shown(std::span<const Field> fields, const char *name, const Subject &subject,
                  const char *unit = "") {
  Value value = findField(fields, name)->valueFor(subject, false);
  if (!value) return "N/A";
  std::ranges::replace_if(*value, [](unsigned char c) { return c < ' '; }, '?');
  return *value + unit;
}

void printTable(const Request &request) {
  static constexpr int kWidth = 87;
  const auto rule = [](char line) { fmt::print("+{}+\n", std::string(kWidth + 2, line)); };
  const auto row = [](const std::string &text) { fmt::print("| {:{}} |\n", text, kWidth); };
  static constexpr char kDeviceRow[] = "{:>3}  {:36.36} {:>4} {:>8} {:>22} {:>8}";
  static constexpr char kProcessRow[] = "{:>3} {:>9}  {:59.59} {:>12}";

  fmt::print("{}\n", shown(deviceFields(), "timestamp", {}));
  rule('-');
  row(fmt::format("cuweft {:22} Driver Version: {:20} CUDA Version: {}", CUWEFT_VERSION,
                  kDriverVersion, cudaVersion()));
  rule('-');
  row(fmt::format(kDeviceRow, "GPU", "Name", "Temp", "Power", "Memory-Usage", "GPU-Util"));
  rule('=');
  for (const int device : request.devices) {
    const auto field = [&](const char *name, const char *unit = "") {
      return shown(deviceFields(), name, {device}, unit);
    };
    row(fmt::format(kDeviceRow, device, field("name"), field("temperature.gpu", "C"),
                    field("power.draw", "W"),
                    field("memory.used", "MiB") + " / " + field("memory.total", "MiB"),
                    field("utilization.gpu", "%")));
  }
  rule('-');
  row(fmt::format(kProcessRow, "GPU", "PID", "Process name", "GPU Memory"));
  rule('=');
  const std::vector<Subject> processes = processesOf(request.devices);
  for (const Subject &subject : processes)
    row(fmt::format(kProcessRow, subject.device, subject.process.id,
                    shown(processFields(), "name", subject),
                    shown(processFields(), "used_memory", subject, "MiB")));
  if (processes.empty()) row(" No running processes found");
  rule('-');
}

void printReport(const Request &request) {
  const auto entry = [](int depth, std::string_view label, const auto &value) {
    fmt::print("{:{}}{:{}}: {}\n", "", 4 * depth, label, 55 - 4 * depth, value);
  };
  std::string_view section;
  const auto entries = [&](std::span<const Field> fields, const Subject &subject) {
    for (const Field &field : fields) {
      if (field.label.empty()) continue;
      if (!request.sections.empty() && !std::ranges::count(request.sections, field.section))
        continue;
      if (field.section != section && !field.section.empty()) fmt::print("    {}\n", field.section);
      section = field.section;
      entry(section.empty() ? 1 : 2, field.label, field.valueFor(subject, true).value_or("N/A"));
    }
  };

  fmt::print("\n==============NVSMI LOG==============\n\n");
  entry(0, "Timestamp", shown(deviceFields(), "timestamp", {}));
  entry(0, "Driver Version", kDriverVersion);
  entry(0, "CUDA Version", cudaVersion());
  entry(0, "Attached GPUs", cpu::deviceCount());
  for (const int device : request.devices) {
    fmt::print("GPU {}\n", cpu::busIdText(device, 8));
    section = {};
    entries(deviceFields(), {device});
    for (const Subject &process : processesOf({device})) entries(processFields(), process);
  }
}

template <class Cell> void printCsvRow(const Request &request, Cell cellOf) {
  Words cells;
  for (const Field *field : request.fields) cells.push_back(cellOf(*field));
  fmt::print("{}\n", fmt::join(cells, ", "));
}

void print(const Request &request) {
  const auto printValues = [&](const Subject &subject) {
    printCsvRow(request, [&](const Field &field) {
      return field.valueFor(subject, !request.hasFormat("nounits")).value_or("[N/A]");
    });
  };
  switch (request.view) {
  case Request::View::Table: return printTable(request);
  case Request::View::Report: return printReport(request);
  case Request::View::Text: return fmt::print("{}", request.text);
  case Request::View::List:
    for (const int device : request.devices)
      fmt::print("GPU {}: {} (UUID: {})\n", device, cpu::deviceName(), cpu::uuidText(device));
    return;
  case Request::View::DeviceQuery:
    for (const int device : request.devices) printValues({device});
    return;
  case Request::View::ProcessQuery:
    std::ranges::for_each(processesOf(request.devices), printValues);
  }
}

Words foldersIn(const char *variable) {
  Words folders;
  std::istringstream list{std::string(environmentValue(variable).value_or(""))};
  for (std::string folder; std::getline(list, folder, ':');) folders.push_back(folder);
  return folders;
}

// NVIDIA's tool needs private parts of its own NVML.
void hideOurLibrary() {
  const auto ownPart = Path(toolkit::kProfiler).lexically_relative(toolkit::kLibraryFolder);
  std::string kept;
  for (const std::string &folder : foldersIn("LD_LIBRARY_PATH"))
    if (std::error_code ignored; !exists(Path(folder) / ownPart, ignored))
      kept += (kept.empty() ? "" : ":") + folder;
  setenv("LD_LIBRARY_PATH", kept.c_str(), true);
}

void deferToNvidia(const Words &arguments) {
  if (setting::kDevice.value() == "cpu") return;
  hideOurLibrary();
  for (const std::string &folder : foldersIn("PATH")) {
    const auto program = findProgram(Path(folder) / "./nvidia-smi");
    // Every copy of ours stands beside its `cuweft`.
    if (!program || exists(canonical(*program).replace_filename("cuweft"))) continue;
    if (cuweft::Process({*program, "-L"}).finish().status == 0) become(Words{*program} + arguments);
  }
}

int monitor(const Words &arguments) try {
  deferToNvidia(arguments);
  const Request request = parse(arguments);
  if (!request.fields.empty() && !request.hasFormat("noheader"))
    printCsvRow(request, [](const Field &field) {
      return field.unit.empty() ? std::string(field.name)
                                : fmt::format("{} [{}]", field.name, field.unit);
    });
  for (auto due = std::chrono::steady_clock::now();; std::this_thread::sleep_until(due)) {
    due = std::chrono::steady_clock::now() + request.period;
    print(request);
    if (std::fflush(stdout)) return 1;
    if (!request.period.count()) return 0;
  }
} catch (const Refusal &refusal) {
  fmt::print("{}\n", refusal.message);
  return refusal.status;
}

} // namespace
} // namespace cuweft::smi

int main(int argc, char **argv) {
  return cuweft::reportingErrors([&] { return cuweft::smi::monitor({argv + 1, argv + argc}); });
}
