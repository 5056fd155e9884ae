// The symbols of libcufft, and its register of plans.
#include "libs/fft/callbacks.h"
#include "libs/fft/multi_gpu.h"
#include "support/environment.h"
#include "support/immortal.h"

#include <algorithm>
#include <bit>
#include <map>
#include <mutex>
#include <span>

namespace cuweft::libs {
const Library kLibrary = {"libcufft.so",      CUFFT_VER_MAJOR,    CUFFT_VER_MAJOR - 1,
                          CUFFT_SETUP_FAILED, CUFFT_ALLOC_FAILED, CUFFT_INVALID_VALUE,
                          CUFFT_EXEC_FAILED,  CUFFT_NOT_SUPPORTED};
} // namespace cuweft::libs

namespace cuweft::libs::fft {
namespace {

struct Plans {
  std::mutex mutex;
  std::map<cufftHandle, Plan> byHandle;
  cufftHandle lastHandle = 0;
};

Plans &plans() { return immortal<Plans>(); }

Plan &planOf(cufftHandle handle) {
  const std::lock_guard lock(plans().mutex);
  const auto found = plans().byHandle.find(handle);
  require(found != plans().byHandle.end(), CUFFT_INVALID_PLAN);
  return found->second;
}

void create(cufftHandle *handle) {
  require(handle);
  requireContext();
  const std::lock_guard lock(plans().mutex);
  plans().byHandle[ *handle = ++plans().lastHandle] = {};
}

void destroy(cufftHandle handle) {
  const std::lock_guard lock(plans().mutex);
  require(plans().byHandle.erase(handle), CUFFT_INVALID_PLAN);
}

void getVersion(int *version) { required(version) = CUFFT_VERSION; }
void setStream(cufftHandle handle, cudaStream_t stream) { planOf(handle).stream = stream; }

Plan &filledPlanOf(cufftHandle handle) {
  Plan &plan = planOf(handle);
  require(plan.transform != nullptr, CUFFT_INVALID_PLAN);
  return plan;
}

void setWorkArea(cufftHandle handle, void *area) { planOf(handle).workArea = area; }
void setAutoAllocation(cufftHandle handle, int allocates) {
  planOf(handle).allocatesWorkArea = allocates;
}
// A plan for several devices needs none.
void setWorkAreas(cufftHandle handle, void **) { planOf(handle); }

void tellSizes(const Plan &plan, const Description &description, size_t *workBytes) {
  required(workBytes) = description.workBytes();
  std::fill_n(workBytes, plan.devices.size(), 0);
}

void getSize(cufftHandle handle, size_t *workBytes) {
  const Plan &plan = filledPlanOf(handle);
  tellSizes(plan, plan.transform->description(), workBytes);
}

struct Kind {
  cufftType type;
  cudaDataType input, output;
};

constexpr Kind kKinds[] = {
    {CUFFT_C2C, CUDA_C_32F, CUDA_C_32F},   {CUFFT_R2C, CUDA_R_32F, CUDA_C_32F},
    {CUFFT_C2R, CUDA_C_32F, CUDA_R_32F},   {CUFFT_Z2Z, CUDA_C_64F, CUDA_C_64F},
    {CUFFT_D2Z, CUDA_R_64F, CUDA_C_64F},   {CUFFT_Z2D, CUDA_C_64F, CUDA_R_64F},
    {CUFFT_C2C, CUDA_C_16F, CUDA_C_16F},   {CUFFT_R2C, CUDA_R_16F, CUDA_C_16F},
    {CUFFT_C2R, CUDA_C_16F, CUDA_R_16F},   {CUFFT_C2C, CUDA_C_16BF, CUDA_C_16BF},
    {CUFFT_R2C, CUDA_R_16BF, CUDA_C_16BF}, {CUFFT_C2R, CUDA_C_16BF, CUDA_R_16BF},
};

template <class Int> Sizes sizesOf(int rank, const Int *given) {
  Sizes sizes = {1, 1, 1};
  std::copy_n(given, rank, sizes.end() - rank);
  return sizes;
}

template <class Int>
Description many(int rank, const Int *n, const Int *inputSizes, Int inputStride, Int inputDistance,
                 const Int *outputSizes, Int outputStride, Int outputDistance, cufftType type,
                 Int batches) {
  require(std::ranges::count(kKinds, type, &Kind::type), CUFFT_INVALID_TYPE);
  require(n && rank >= 1 && rank <= 3 && !inputSizes == !outputSizes);
  require(batches > 0, CUFFT_INVALID_SIZE);
  size_t bytes = batches * sizeof(Complex);
  for (int i = 0; i < rank; ++i)
    require(n[i] > 0 && !__builtin_mul_overflow(bytes, n[i], &bytes) && bytes <= PTRDIFF_MAX,
            CUFFT_INVALID_SIZE);

  const auto layoutOf = [&](const Int *embedding, Int stride,
                            Int distance) -> std::optional<Layout> {
    if (!embedding) return std::nullopt;
    require(stride > 0 && distance > 0);
    require(std::all_of(embedding + 1, embedding + rank, [](Int size) { return size >= 0; }),
            CUFFT_INVALID_SIZE);
    return Layout{sizesOf(rank, embedding), size_t(stride), size_t(distance)};
  };
  return {rank,
          sizesOf(rank, n),
          type,
          size_t(batches),
          layoutOf(inputSizes, inputStride, inputDistance),
          layoutOf(outputSizes, outputStride, outputDistance)};
}

Description packed(std::initializer_list<int> sizes, cufftType type, int batches = 1) {
  return many<int>(int(sizes.size()), sizes.begin(), nullptr, 0, 0, nullptr, 0, 0, type, batches);
}

Description line(int nx, cufftType type, int batches) { return packed({nx}, type, batches); }
Description plane(int nx, int ny, cufftType type) { return packed({nx, ny}, type); }
Description volume(int nx, int ny, int nz, cufftType type) { return packed({nx, ny, nz}, type); }

// The four calls that go with one way to describe a transform.
template <auto kDescribe> struct Planner;
template <class... Arguments, Description (*kDescribe)(Arguments...)> struct Planner<kDescribe> {
  static void make(cufftHandle *handle, Arguments... arguments) {
    required(handle) = 0;
    auto transform = std::make_shared<Transform>(kDescribe(arguments...));
    create(handle);
    planOf(*handle).transform = std::move(transform);
  }
  static void fill(cufftHandle handle, Arguments... arguments, size_t *workBytes) {
    Plan &plan = planOf(handle);
    require(!plan.transform, CUFFT_INVALID_PLAN);
    const Description description = kDescribe(arguments...);
    tellSizes(plan, description, workBytes);
    plan.transform = std::make_shared<Transform>(description);
    if (!plan.allocatesWorkArea && !plan.workArea) plan.workArea = nullptr;
  }
  static void measure(cufftHandle handle, Arguments... arguments, size_t *workBytes) {
    const Plan &plan = planOf(handle);
    tellSizes(plan, kDescribe(arguments...), workBytes);
  }
  static void estimate(Arguments... arguments, size_t *workBytes) {
    tellSizes({}, kDescribe(arguments...), workBytes);
  }
};

Description byDataTypes(int rank, long long *n, long long *inputSizes, long long inputStride,
                        long long inputDistance, cudaDataType inputType, long long *outputSizes,
                        long long outputStride, long long outputDistance, cudaDataType outputType,
                        long long batches, cudaDataType executionType) {
  const Kind *kind = std::ranges::find_if(kKinds, [&](const Kind &each) {
    return each.input == inputType && each.output == outputType;
  });
  require(kind != std::end(kKinds) && std::ranges::count(kKinds, executionType, &Kind::input),
          CUFFT_INVALID_TYPE);
  const ElementType &part = elementType(elementType(inputType).part);
  require(elementType(executionType).part == part.code, CUFFT_INVALID_TYPE);
  Description description = many(rank, n, inputSizes, inputStride, inputDistance, outputSizes,
                                 outputStride, outputDistance, kind->type, batches);
  description.part = part.code;
  if (part.isHalfWidth())
    require(std::ranges::all_of(description.sizes, std::has_single_bit<size_t>),
            CUFFT_NOT_SUPPORTED);
  return description;
}

// In these calls, the place for the size is not the last argument.
template <auto kStep>
void withDataTypes(cufftHandle handle, int rank, long long *n, long long *inputSizes,
                   long long inputStride, long long inputDistance, cudaDataType inputType,
                   long long *outputSizes, long long outputStride, long long outputDistance,
                   cudaDataType outputType, long long batches, size_t *workBytes,
                   cudaDataType executionType) {
  kStep(handle, rank, n, inputSizes, inputStride, inputDistance, inputType, outputSizes,
        outputStride, outputDistance, outputType, batches, executionType, workBytes);
}

void refuseCallback(cufftHandle, void **, cufftXtCallbackType, void **) {
  printMessage(
      "cufftXtSetCallback needs a program that is built with -rdc=true and -lcufft_static");
  fail(CUFFT_NOT_IMPLEMENTED);
}

void clearCallback(cufftHandle handle, cufftXtCallbackType type) {
  filledPlanOf(handle).callback(type) = {};
}

void setDevices(cufftHandle handle, int count, const int *devices) {
  Plan &plan = planOf(handle);
  require(!plan.transform, CUFFT_INVALID_PLAN);
  require(devices && count >= 2 && count <= MAX_CUDA_DESCRIPTOR_GPUS);
  for (CUdevice found = 0; const int device : std::span(devices, count))
    require(CUWEFT_DRIVER(cuDeviceGet)(&found, device) == CUDA_SUCCESS, CUFFT_INVALID_DEVICE);
  plan.devices.assign(devices, devices + count);
}

const Plan &multiGpuPlanOf(cufftHandle handle) {
  const Plan &plan = filledPlanOf(handle);
  require(!plan.devices.empty(), CUFFT_INVALID_PLAN);
  return plan;
}

void allocate(cufftHandle handle, cudaLibXtDesc **array, cufftXtSubFormat format) {
  require(array);
  *array = allocateMultiGpu(multiGpuPlanOf(handle), format);
}

void copy(cufftHandle handle, void *to, void *from, cufftXtCopyType type) {
  copyMultiGpu(multiGpuPlanOf(handle), to, from, type);
}

void execute(cufftHandle handle, void *input, void *output, int direction) {
  filledPlanOf(handle).execute(input, output, direction);
}

void execute(cufftHandle handle, cudaLibXtDesc *input, cudaLibXtDesc *output, int direction) {
  transformMultiGpu(multiGpuPlanOf(handle), required(input), required(output), direction);
}

// As on a GPU, the plan alone decides what is computed.
template <cufftType kType>
void executeAs(cufftHandle handle, auto *input, auto *output,
               int direction = kType == CUFFT_C2R || kType == CUFFT_Z2D ? CUFFT_INVERSE
                                                                        : CUFFT_FORWARD) {
  if (filledPlanOf(handle).transform->type() != kType)
    printHint(std::string(currentCall()) +
              " is given a plan of another cufftType, which takes the data for its own type");
  execute(handle, input, output, direction);
}

} // namespace

#define CUWEFT_FFT_CALL(...) CUWEFT_LIBRARY_CALL(cufftResult, __VA_ARGS__)
#include <cuweft/fft/calls.def>

extern "C" cufftResult cuweftFftSetCallback1(cufftHandle plan, void **functions,
                                             cufftXtCallbackType type, void **infos,
                                             CUfunction kernel) {
  if (runsOnGpu()) {
    printMessage("cuFFT's callbacks work only on the CPU device: set CUWEFT_DEVICE=cpu");
    return CUFFT_NOT_IMPLEMENTED;
  }
  return enter<cufftResult>("cufftXtSetCallback", [&] {
    filledPlanOf(plan).callback(type) = {required(functions), infos ? *infos : nullptr, kernel};
  });
}

} // namespace cuweft::libs::fft
