/* NVML: the state of the devices, for monitors. Link with -lnvidia-ml. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#define NVML_API_VERSION 13
#define NVML_VALUE_NOT_AVAILABLE (-1)
#define NVML_INIT_FLAG_NO_GPUS 1
#define NVML_INIT_FLAG_NO_ATTACH 2
#define NVML_CUDA_DRIVER_VERSION_MAJOR(version) ((version) / 1000)
#define NVML_CUDA_DRIVER_VERSION_MINOR(version) ((version) % 1000 / 10)

#define NVML_DEVICE_NAME_BUFFER_SIZE 64
#define NVML_DEVICE_NAME_V2_BUFFER_SIZE 96
#define NVML_DEVICE_PCI_BUS_ID_BUFFER_SIZE 32
#define NVML_DEVICE_PCI_BUS_ID_BUFFER_V2_SIZE 16
#define NVML_DEVICE_SERIAL_BUFFER_SIZE 30
#define NVML_DEVICE_UUID_BUFFER_SIZE 80
#define NVML_DEVICE_UUID_V2_BUFFER_SIZE 96
#define NVML_DEVICE_VBIOS_VERSION_BUFFER_SIZE 32
#define NVML_SYSTEM_DRIVER_VERSION_BUFFER_SIZE 80
#define NVML_SYSTEM_NVML_VERSION_BUFFER_SIZE 80

/* clang-format off */
#define CUWEFT_NVML_RESULTS(X)                                                \
  X(NVML_SUCCESS, 0, "Success")                                               \
  X(NVML_ERROR_UNINITIALIZED, 1, "Uninitialized")                             \
  X(NVML_ERROR_INVALID_ARGUMENT, 2, "Invalid Argument")                       \
  X(NVML_ERROR_NOT_SUPPORTED, 3, "Not Supported")                             \
  X(NVML_ERROR_NO_PERMISSION, 4, "Insufficient Permissions")                  \
  X(NVML_ERROR_ALREADY_INITIALIZED, 5, "Already Initialized")                 \
  X(NVML_ERROR_NOT_FOUND, 6, "Not Found")                                     \
  X(NVML_ERROR_INSUFFICIENT_SIZE, 7, "Insufficient Size")                     \
  X(NVML_ERROR_INSUFFICIENT_POWER, 8, "Insufficient External Power")          \
  X(NVML_ERROR_DRIVER_NOT_LOADED, 9, "Driver Not Loaded")                     \
  X(NVML_ERROR_TIMEOUT, 10, "Timeout")                                        \
  X(NVML_ERROR_IRQ_ISSUE, 11, "Interrupt Request Issue")                      \
  X(NVML_ERROR_LIBRARY_NOT_FOUND, 12, "NVML Shared Library Not Found")        \
  X(NVML_ERROR_FUNCTION_NOT_FOUND, 13, "Function Not Found")                  \
  X(NVML_ERROR_CORRUPTED_INFOROM, 14, "Corrupted infoROM")                    \
  X(NVML_ERROR_GPU_IS_LOST, 15, "GPU is lost")                                \
  X(NVML_ERROR_RESET_REQUIRED, 16, "GPU requires restart")                    \
  X(NVML_ERROR_OPERATING_SYSTEM, 17, "Blocked by the operating system")       \
  X(NVML_ERROR_LIB_RM_VERSION_MISMATCH, 18, "Driver/library version mismatch") \
  X(NVML_ERROR_IN_USE, 19, "In use by another client")                        \
  X(NVML_ERROR_MEMORY, 20, "Insufficient Memory")                             \
  X(NVML_ERROR_NO_DATA, 21, "No data")                                        \
  X(NVML_ERROR_ARGUMENT_VERSION_MISMATCH, 25, "Argument version mismatch")    \
  X(NVML_ERROR_UNKNOWN, 999, "Unknown Error")
/* clang-format on */

typedef enum nvmlReturn_enum {
#define CUWEFT_NVML_RESULT(name, value, text) name = value,
  CUWEFT_NVML_RESULTS(CUWEFT_NVML_RESULT)
#undef CUWEFT_NVML_RESULT
} nvmlReturn_t;

typedef enum nvmlEnableState_enum { NVML_FEATURE_DISABLED, NVML_FEATURE_ENABLED } nvmlEnableState_t;

typedef enum nvmlComputeMode_enum {
  NVML_COMPUTEMODE_DEFAULT,
  NVML_COMPUTEMODE_EXCLUSIVE_THREAD,
  NVML_COMPUTEMODE_PROHIBITED,
  NVML_COMPUTEMODE_EXCLUSIVE_PROCESS,
  NVML_COMPUTEMODE_COUNT
} nvmlComputeMode_t;

typedef enum nvmlClockType_enum {
  NVML_CLOCK_GRAPHICS,
  NVML_CLOCK_SM,
  NVML_CLOCK_MEM,
  NVML_CLOCK_VIDEO,
  NVML_CLOCK_COUNT
} nvmlClockType_t;

typedef enum nvmlTemperatureSensors_enum {
  NVML_TEMPERATURE_GPU,
  NVML_TEMPERATURE_COUNT
} nvmlTemperatureSensors_t;

typedef enum nvmlTemperatureThresholds_enum {
  NVML_TEMPERATURE_THRESHOLD_SHUTDOWN,
  NVML_TEMPERATURE_THRESHOLD_SLOWDOWN,
  NVML_TEMPERATURE_THRESHOLD_MEM_MAX,
  NVML_TEMPERATURE_THRESHOLD_GPU_MAX
} nvmlTemperatureThresholds_t;

typedef enum nvmlPStates_enum { NVML_PSTATE_0, NVML_PSTATE_UNKNOWN = 32 } nvmlPstates_t;

typedef struct nvmlDevice_st *nvmlDevice_t;

typedef struct nvmlPciInfo_st {
  char busIdLegacy[NVML_DEVICE_PCI_BUS_ID_BUFFER_V2_SIZE];
  unsigned domain, bus, device, pciDeviceId, pciSubSystemId;
  char busId[NVML_DEVICE_PCI_BUS_ID_BUFFER_SIZE];
} nvmlPciInfo_t;

typedef struct nvmlMemory_st {
  unsigned long long total, free, used;
} nvmlMemory_t;

typedef struct nvmlMemory_v2_st {
  unsigned version; /* The caller sets it to nvmlMemory_v2. */
  unsigned long long total, reserved, free, used;
} nvmlMemory_v2_t;
#define nvmlMemory_v2 ((unsigned)sizeof(nvmlMemory_v2_t) | 2u << 24)

typedef struct nvmlUtilization_st {
  unsigned gpu, memory; /* Percentages of the time. The CPU device leaves the second 0. */
} nvmlUtilization_t;

typedef struct nvmlProcessInfo_st {
  unsigned pid;
  unsigned long long usedGpuMemory;
  unsigned gpuInstanceId, computeInstanceId;
} nvmlProcessInfo_t;

#define nvmlInit nvmlInit_v2
#define nvmlDeviceGetCount nvmlDeviceGetCount_v2
#define nvmlDeviceGetHandleByIndex nvmlDeviceGetHandleByIndex_v2
#define nvmlDeviceGetHandleByPciBusId nvmlDeviceGetHandleByPciBusId_v2
#define nvmlDeviceGetPciInfo nvmlDeviceGetPciInfo_v3
#define nvmlDeviceGetComputeRunningProcesses nvmlDeviceGetComputeRunningProcesses_v3
#define nvmlDeviceGetGraphicsRunningProcesses nvmlDeviceGetGraphicsRunningProcesses_v3

#pragma GCC visibility push(default)

const char *nvmlErrorString(nvmlReturn_t result);

#define CUWEFT_NVML_CALL(name, support, parameters, arguments) nvmlReturn_t name parameters;
#include "cuweft/nvml_calls.def"

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
