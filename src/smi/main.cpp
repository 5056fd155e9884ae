// nvidia-smi for the CPU devices. Where NVIDIA's finds a GPU, that runs in our place.
#include "command/error.h"
#include "command/process.h"
#include "cpu/identity.h"
#include "cpu/memory/capacity.h"
#include "smi/fields.h"
#include "support/settings.h"
#include "support/toolkit_layout.h"

#include <cuda.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <sstream>
#include <thread>

namespace cuweft::smi {
namespace {

constexpr char kUsage[] = R"(Usage: cuweft smi [OPTION...], or nvidia-smi [OPTION...]
  -L, --list-gpus               List the devices
  -q, --query                   Show everything
  -d, --display=PART,...        With -q: MEMORY, UTILIZATION, TEMPERATURE, POWER, CLOCK or PIDS
  --query-gpu=FIELD,...         Show these fields of each device (--help-query-gpu lists them)
  --query-compute-apps=FIELD,...  The same for each process (--help-query-compute-apps)
  --format=csv[,noheader][,nounits]
  -i, --id=DEVICE,...           Only these, by index, UUID or bus
  -l, --loop[=SECONDS]          Repeat
  -lms, --loop-ms=MILLISECONDS  Repeat
  --version
)";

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

int positiveNumber(const std::string &text) {
  int number = 0;
  const char *end = text.data() + text.size();
  if (std::from_chars(text.data(), end, number).ptr == end && number > 0) return number;
  throw Refusal{fmt::format("The period must be a whole number above 0, not \"{}\".", text)};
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

Request parse(const Words &arguments) {
  using View = Request::View;
  Request request;
  for (auto next = arguments.begin(); next != arguments.end();) {
    const std::string &word = *next++;
    const std::string name = word.substr(0, word.find('='));
    const auto is = [&](const char *brief, const char *full) {
      return name == brief || name == full;
    };
    const auto value = [&](const char *otherwise = nullptr) -> std::string {
      if (name != word) return word.substr(name.size() + 1);
      if (next != arguments.end() && !next->starts_with('-')) return *next++;
      if (otherwise) return otherwise;
      throw Refusal{fmt::format("Option {} needs a value.", name)};
    };
    const auto query = [&](View view, std::span<const Field> known) {
      request.view = view;
      request.fields = fieldsNamed(known, value());
    };

    if (is("-h", "--help")) return {.view = View::Text, .text = kUsage};
    if (name == "--help-query-gpu") return {.view = View::Text, .text = namesOf(deviceFields())};
    if (name == "--help-query-compute-apps")
      return {.view = View::Text, .text = namesOf(processFields())};
    if (name == "--version")
      return {.view = View::Text,
              .text = fmt::format("cuweft version : {}\nDRIVER version : {}\nCUDA Version   : {}\n",
                                  CUWEFT_VERSION, kDriverVersion, cudaVersion())};
    if (is("-L", "--list-gpus"))
      request.view = View::List;
    else if (is("-q", "--query") || name == "-a")
      request.view = View::Report;
    else if (name == "--query-gpu")
      query(View::DeviceQuery, deviceFields());
    else if (name == "--query-compute-apps")
      query(View::ProcessQuery, processFields());
    else if (name == "--format")
      request.format = listed(value());
    else if (is("-l", "--loop"))
      request.period = std::chrono::seconds(positiveNumber(value("5")));
    else if (is("-lms", "--loop-ms"))
      request.period = std::chrono::milliseconds(positiveNumber(value()));
    else if (is("-d", "--display"))
      for (const std::string &part : listed(value()))
        request.sections.push_back(sectionNamed(part));
    else if (is("-i", "--id"))
      for (const std::string &id : listed(value())) request.devices.push_back(deviceNamed(id));
    else
      throw Refusal{
          fmt::format("The CPU device does not support \"{}\". -h lists the options.", word)};
  }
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
