// libnvidia-ml: answers for the CPU devices, or passes every call on to NVIDIA's library.
#include <nvml.h>

#include "cpu/base/identity.h"
#include "cpu/memory/capacity.h"
#include "smi/readings.h"
#include "support/settings.h"

#include <cuda.h>
#include <dlfcn.h>

#include <atomic>
#include <climits>
#include <cstring>

struct nvmlDevice_st {};

namespace cuweft::smi {
namespace {

nvmlDevice_st handles[cpu::kMaxDevices];
std::atomic<int> users;

void require(bool condition, nvmlReturn_t otherwise = NVML_ERROR_INVALID_ARGUMENT) {
  if (!condition) throw otherwise;
}

template <class T> T &required(T *pointer) { return require(pointer), *pointer; }

template <class Predicate> nvmlDevice_t findDevice(Predicate matches, nvmlReturn_t otherwise) {
  for (int device = 0; device < cpu::deviceCount(); ++device)
    if (matches(device)) return &handles[device];
  throw otherwise;
}

int numberOf(nvmlDevice_t device) {
  const auto isIt = [&](int number) { return device == &handles[number]; };
  return findDevice(isIt, NVML_ERROR_INVALID_ARGUMENT) - handles;
}

void giveText(const std::string &text, char *buffer, unsigned capacity) {
  require(buffer);
  require(text.size() < capacity, NVML_ERROR_INSUFFICIENT_SIZE);
  std::memcpy(buffer, text.c_str(), text.size() + 1);
}

void giveReading(nvmlDevice_t device, Reading read(), unsigned *result) {
  numberOf(device);
  require(result);
  const Reading reading = read();
  require(reading.has_value(), NVML_ERROR_NOT_SUPPORTED);
  *result = *reading;
}

void giveClock(nvmlDevice_t device, nvmlClockType_t clock, Reading ofProcessor(),
               unsigned *result) {
  require(unsigned(clock) < NVML_CLOCK_COUNT);
  require(clock != NVML_CLOCK_VIDEO, NVML_ERROR_NOT_SUPPORTED);
  const auto ofMemory = +[] { return Reading(cpu::kMemoryMegahertz); };
  giveReading(device, clock == NVML_CLOCK_MEM ? ofMemory : ofProcessor, result);
}

namespace own {

void nvmlInit_v2() { ++users; }
void nvmlInitWithFlags(unsigned) { ++users; }
void nvmlShutdown() { --users; }

void nvmlSystemGetDriverVersion(char *version, unsigned capacity) {
  giveText(kDriverVersion, version, capacity);
}
void nvmlSystemGetNVMLVersion(char *version, unsigned capacity) {
  giveText(std::to_string(NVML_API_VERSION) + '.' + kDriverVersion, version, capacity);
}
void nvmlSystemGetCudaDriverVersion(int *version) { required(version) = CUDA_VERSION; }
constexpr auto nvmlSystemGetCudaDriverVersion_v2 = nvmlSystemGetCudaDriverVersion;

void nvmlSystemGetProcessName(unsigned pid, char *name, unsigned capacity) {
  require(name && capacity);
  const auto found = processName(pid);
  require(found.has_value(), NVML_ERROR_NOT_FOUND);
  giveText(found->substr(0, capacity - 1), name, capacity);
}

void nvmlDeviceGetCount_v2(unsigned *count) { required(count) = cpu::deviceCount(); }

void nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t *device) {
  require(index < unsigned(cpu::deviceCount()));
  required(device) = &handles[index];
}

void nvmlDeviceGetHandleByUUID(const char *uuid, nvmlDevice_t *device) {
  require(uuid && device);
  *device =
      findDevice([&](int number) { return cpu::uuidText(number) == uuid; }, NVML_ERROR_NOT_FOUND);
}

void nvmlDeviceGetHandleByPciBusId_v2(const char *busId, nvmlDevice_t *device) {
  require(busId && device);
  const auto id = cpu::BusId::parse(busId);
  require(id.has_value());
  *device = findDevice([&](int number) { return id->names(number); }, NVML_ERROR_NOT_FOUND);
}

void nvmlDeviceGetIndex(nvmlDevice_t device, unsigned *index) {
  required(index) = numberOf(device);
}

void nvmlDeviceGetName(nvmlDevice_t device, char *name, unsigned capacity) {
  numberOf(device);
  // Programs trust the smaller of the two sizes to be enough.
  const bool mayCut = capacity >= NVML_DEVICE_NAME_BUFFER_SIZE;
  giveText(cpu::deviceName().substr(0, mayCut ? capacity - 1 : UINT_MAX), name, capacity);
}

void nvmlDeviceGetUUID(nvmlDevice_t device, char *uuid, unsigned capacity) {
  giveText(cpu::uuidText(numberOf(device)), uuid, capacity);
}

void nvmlDeviceGetPciInfo_v3(nvmlDevice_t device, nvmlPciInfo_t *pci) {
  const int number = numberOf(device);
  required(pci) = {.bus = unsigned(number)};
  giveText(cpu::busIdText(number, 4), pci->busIdLegacy, sizeof pci->busIdLegacy);
  giveText(cpu::busIdText(number, 8), pci->busId, sizeof pci->busId);
}

void nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int *major, int *minor) {
  numberOf(device);
  required(major) = kComputeMajor;
  required(minor) = kComputeMinor;
}

void nvmlDeviceGetComputeMode(nvmlDevice_t device, nvmlComputeMode_t *mode) {
  numberOf(device);
  required(mode) = NVML_COMPUTEMODE_DEFAULT;
}

void nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t *memory) {
  const Memory now = memoryOf(numberOf(device));
  required(memory) = {now.total, now.free(), now.used};
}

void nvmlDeviceGetMemoryInfo_v2(nvmlDevice_t device, nvmlMemory_v2_t *memory) {
  const Memory now = memoryOf(numberOf(device));
  require(required(memory).version == nvmlMemory_v2, NVML_ERROR_ARGUMENT_VERSION_MISMATCH);
  *memory = {nvmlMemory_v2, now.total, 0, now.free(), now.used};
}

void nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t *rates) {
  required(rates) = {utilisationOf(numberOf(device)), 0};
}

void nvmlDeviceGetComputeRunningProcesses_v3(nvmlDevice_t device, unsigned *count,
                                             nvmlProcessInfo_t *processes) {
  const std::vector<Process> running = processesOn(numberOf(device));
  const bool fits = running.size() <= required(count);
  *count = running.size();
  require(fits, NVML_ERROR_INSUFFICIENT_SIZE);
  for (const Process &process : running)
    required(processes++) = {process.id, process.bytes, UINT_MAX, UINT_MAX};
}

void nvmlDeviceGetGraphicsRunningProcesses_v3(nvmlDevice_t device, unsigned *count,
                                              nvmlProcessInfo_t *) {
  numberOf(device);
  required(count) = 0;
}

void nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t sensor,
                              unsigned *result) {
  require(sensor == NVML_TEMPERATURE_GPU);
  giveReading(device, celsius, result);
}

void nvmlDeviceGetPowerUsage(nvmlDevice_t device, unsigned *result) {
  giveReading(device, milliwatts, result);
}

void nvmlDeviceGetPowerManagementLimit(nvmlDevice_t device, unsigned *result) {
  giveReading(device, milliwattLimit, result);
}
constexpr auto nvmlDeviceGetEnforcedPowerLimit = nvmlDeviceGetPowerManagementLimit;

void nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t clock, unsigned *result) {
  giveClock(device, clock, megahertz, result);
}

void nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t clock, unsigned *result) {
  giveClock(device, clock, highestMegahertz, result);
}

template <class... Others> void refuse(nvmlDevice_t device, Others...) {
  numberOf(device);
  throw NVML_ERROR_NOT_SUPPORTED;
}

} // namespace own

// We have its name, so it is opened by its path, which is beside NVIDIA's driver.
void *openNvidiaLibrary() {
  if (setting::kDevice.value() == "cpu") return nullptr;
  void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
  char folder[PATH_MAX];
  if (!driver || dlinfo(driver, RTLD_DI_ORIGIN, folder)) return nullptr;
  void *library = dlopen((std::string(folder) + "/libnvidia-ml.so.1").c_str(), RTLD_LAZY);
  const auto call = [&](const char *name, auto... arguments) {
    void *function = dlsym(library, name);
    return function && function != reinterpret_cast<void *>(::nvmlInit_v2) &&
           reinterpret_cast<int (*)(decltype(arguments)...)>(function)(arguments...) == 0;
  };
  if (!library || !call("nvmlInit_v2")) return nullptr;
  unsigned gpus = 0;
  call("nvmlDeviceGetCount_v2", &gpus);
  call("nvmlShutdown");
  return gpus ? library : nullptr;
}

void *nvidiaLibrary() {
  static void *const library = openNvidiaLibrary();
  return library;
}

nvmlReturn_t answer(std::string_view name, const auto &work) try {
  require(users > 0 || name.starts_with("nvmlInit"), NVML_ERROR_UNINITIALIZED);
  work();
  return NVML_SUCCESS;
} catch (const nvmlReturn_t &error) {
  return error;
} catch (const std::exception &) {
  return NVML_ERROR_UNKNOWN;
}

// Each parameter of each call fits one, and none has more than eight.
using Word = uintptr_t;

template <class... Words> nvmlReturn_t passOn(const char *name, Words... words) {
  void *theirs = nvidiaLibrary() ? dlsym(nvidiaLibrary(), name) : nullptr;
  if (!theirs) return NVML_ERROR_FUNCTION_NOT_FOUND;
  return reinterpret_cast<nvmlReturn_t (*)(Words...)>(theirs)(words...);
}

} // namespace
} // namespace cuweft::smi

using namespace cuweft::smi;

#define CUWEFT_OWN_Working(name) own::name
#define CUWEFT_OWN_Refused(name) own::refuse
#define CUWEFT_NVML_CALL(name, support, parameters, arguments)                                     \
  nvmlReturn_t name parameters {                                                                   \
    if (!nvidiaLibrary()) return answer(#name, [&] { CUWEFT_OWN_##support(name) arguments; });     \
    const auto theirs = reinterpret_cast<decltype(name) *>(dlsym(nvidiaLibrary(), #name));         \
    return theirs ? theirs arguments : NVML_ERROR_FUNCTION_NOT_FOUND;                              \
  }
#include <cuweft/nvml_calls.def>

// The call's first form, which PyTorch asks for by name. The header gives that name to the newest.
struct OlderProcessInfo {
  unsigned pid;
  unsigned long long usedGpuMemory;
};
[[gnu::visibility("default")]] nvmlReturn_t
olderRunningProcesses(nvmlDevice_t, unsigned *,
                      OlderProcessInfo *) __asm__("nvmlDeviceGetComputeRunningProcesses");
nvmlReturn_t olderRunningProcesses(nvmlDevice_t device, unsigned *count,
                                   OlderProcessInfo *processes) {
  std::vector<nvmlProcessInfo_t> newer(count && processes ? *count : 0);
  const nvmlReturn_t result = nvmlDeviceGetComputeRunningProcesses(device, count, newer.data());
  for (size_t at = 0; result == NVML_SUCCESS && at < *count; ++at)
    processes[at] = {newer[at].pid, newer[at].usedGpuMemory};
  return result;
}

// After `cuweft env` this library hides NVIDIA's, from programs that may want any of its calls.
#define X(name)                                                                                    \
  [[gnu::visibility("default")]] nvmlReturn_t passOn##name(Word, Word, Word, Word, Word, Word,     \
                                                           Word, Word) __asm__("nvml" #name);      \
  nvmlReturn_t passOn##name(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h) {      \
    return passOn("nvml" #name, a, b, c, d, e, f, g, h);                                           \
  }
#include "smi/other_calls.def"
#undef X

const char *nvmlErrorString(nvmlReturn_t result) {
#define X(name, value, text)                                                                       \
  if (result == name) return text;
  CUWEFT_NVML_RESULTS(X)
#undef X
  return nvmlErrorString(NVML_ERROR_UNKNOWN);
}
