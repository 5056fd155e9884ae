#include "libs/fft/multi_gpu.h"

#include <algorithm>

namespace cuweft::libs::fft {
namespace {

// Makes a device's primary context the thread's, for a while.
class OnDevice {
public:
  explicit OnDevice(int device) {
    CUcontext context = nullptr;
    require(CUWEFT_DRIVER(cuDevicePrimaryCtxRetain)(&context, device) == CUDA_SUCCESS &&
                CUWEFT_DRIVER(cuCtxPushCurrent_v2)(context) == CUDA_SUCCESS,
            CUFFT_INVALID_DEVICE);
  }
  OnDevice(const OnDevice &) = delete;
  OnDevice &operator=(const OnDevice &) = delete;
  ~OnDevice() { pop_(nullptr); }

private:
  decltype(&cuCtxPopCurrent) const pop_ = CUWEFT_DRIVER(cuCtxPopCurrent_v2);
};

// The whole array is rows of units. Each device has its share of each row, the first ones the most.
struct Split {
  size_t rows, units, unitBytes, devices;

  size_t bytes() const { return rows * units * unitBytes; }
  size_t shareBytes(size_t part) const {
    return (units / devices + (part < units % devices)) * unitBytes;
  }
};

Split splitOf(const Plan &plan, int format) {
  const Transform &transform = *plan.transform;
  const Array array = format == CUFFT_XT_FORMAT_INPUT    ? transform.input(false)
                      : format == CUFFT_XT_FORMAT_OUTPUT ? transform.output(false)
                                                         : transform.spectrum();
  const size_t bytes = array.count() * array.elementBytes(), devices = plan.devices.size();
  if (array.batches > 1) return {1, array.batches, bytes / array.batches, devices};
  // A single signal is split along its outermost dimension, and once shuffled along the next.
  const int outermost = 3 - transform.description().rank;
  const bool isTurned = format == CUFFT_XT_FORMAT_INPLACE_SHUFFLED && outermost < 2;
  const size_t rows = isTurned ? array.sizes[outermost] : 1,
               units = array.sizes[outermost + isTurned];
  return {rows, units, bytes / rows / units, devices};
}

enum class Way { Gather, Scatter };

void move(Way way, const Plan &plan, const cudaLibXtDesc &array, void *whole) {
  const cudaXtDesc &parts = required(array.descriptor);
  require(size_t(parts.nGPUs) == plan.devices.size());
  const Split split = splitOf(plan, array.subFormat);
  auto *share = static_cast<std::byte *>(whole);
  for (int part = 0; part < parts.nGPUs; share += split.shareBytes(part++)) {
    const size_t width = split.shareBytes(part), pitch = split.units * split.unitBytes;
    require(split.rows * width <= parts.size[part]);
    if (!width) continue;
    const OnDevice onDevice(parts.GPUs[part]);
    CUDA_MEMCPY2D copy = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                          .srcDevice = addressOf(parts.data[part]),
                          .srcPitch = width,
                          .dstMemoryType = CU_MEMORYTYPE_HOST,
                          .dstHost = share,
                          .dstPitch = pitch,
                          .WidthInBytes = width,
                          .Height = split.rows};
    if (way == Way::Scatter) {
      std::swap(copy.srcMemoryType, copy.dstMemoryType);
      std::swap(copy.srcPitch, copy.dstPitch);
      copy.srcHost = share;
      copy.dstDevice = copy.srcDevice;
    }
    require(CUWEFT_DRIVER(cuMemcpy2D_v2)(&copy) == CUDA_SUCCESS, CUFFT_EXEC_FAILED);
    synchronize(nullptr);
  }
}

// After the work that is in the plan's stream.
std::vector<std::byte> gathered(const Plan &plan, const cudaLibXtDesc &array) {
  if (plan.stream) synchronize(plan.stream);
  std::vector<std::byte> whole(splitOf(plan, array.subFormat).bytes());
  move(Way::Gather, plan, array, whole.data());
  return whole;
}

bool isInPlace(const cudaLibXtDesc &array) { return array.subFormat >= CUFFT_XT_FORMAT_INPLACE; }

} // namespace

cudaLibXtDesc *allocateMultiGpu(const Plan &plan, cufftXtSubFormat format) {
  require(unsigned(format) <= CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED);
  const Description &description = plan.transform->description();
  if (description.input || description.output) refuse("strides in plans for several devices");
  std::unique_ptr<cudaLibXtDesc, decltype(&freeMultiGpu)> array(
      new cudaLibXtDesc{CUDA_XT_DESCRIPTOR_VERSION, new cudaXtDesc{CUDA_XT_DESCRIPTOR_VERSION},
                        LIB_FORMAT_CUFFT, format},
      freeMultiGpu);
  cudaXtDesc &parts = *array->descriptor;
  for (const int device : plan.devices) {
    const int part = parts.nGPUs;
    // A transform in place changes the format.
    for (const int each : {CUFFT_XT_FORMAT_INPLACE, CUFFT_XT_FORMAT_INPLACE_SHUFFLED}) {
      const Split split = splitOf(plan, isInPlace(*array) ? each : format);
      parts.size[part] = std::max(parts.size[part], split.rows * split.shareBytes(part));
    }
    const OnDevice onDevice(device);
    CUdeviceptr start = 0;
    require(!parts.size[part] ||
                CUWEFT_DRIVER(cuMemAlloc_v2)(&start, parts.size[part]) == CUDA_SUCCESS,
            CUFFT_ALLOC_FAILED);
    parts.GPUs[part] = device;
    parts.data[part] = std::bit_cast<void *>(start);
    ++parts.nGPUs;
  }
  return array.release();
}

void freeMultiGpu(cudaLibXtDesc *array) {
  if (!array) return;
  for (int part = 0; part < array->descriptor->nGPUs; ++part) {
    const OnDevice onDevice(array->descriptor->GPUs[part]);
    CUWEFT_DRIVER(cuMemFree_v2)(addressOf(array->descriptor->data[part]));
  }
  delete array->descriptor;
  delete array;
}

void copyMultiGpu(const Plan &plan, void *to, void *from, cufftXtCopyType type) {
  require(to && from && unsigned(type) < CUFFT_COPY_UNDEFINED);
  if (plan.stream) synchronize(plan.stream);
  const auto *source = static_cast<cudaLibXtDesc *>(from),
             *target = static_cast<cudaLibXtDesc *>(to);
  if (type == CUFFT_COPY_HOST_TO_DEVICE) return move(Way::Scatter, plan, *target, from);
  if (type == CUFFT_COPY_DEVICE_TO_HOST) return move(Way::Gather, plan, *source, to);
  std::vector<std::byte> whole = gathered(plan, *source);
  require(whole.size() == splitOf(plan, target->subFormat).bytes());
  move(Way::Scatter, plan, *target, whole.data());
}

void transformMultiGpu(const Plan &plan, cudaLibXtDesc &input, cudaLibXtDesc &output,
                       int direction) {
  const Transform &transform = *plan.transform;
  const bool isInverse = transform.isInverse(direction);
  std::vector<std::byte> from = gathered(plan, input), to(splitOf(plan, output.subFormat).bytes());
  const Operand source = {transform.input(isInPlace(input)), addressOf(from.data())};
  const Operand target = {transform.output(isInPlace(output)), addressOf(to.data())};
  require(source.array.extent() <= from.size() && target.array.extent() <= to.size());
  LibraryWork work = transform.work(source, target, isInverse);
  for (Region &region : work.regions) region.mayBePageable = true;
  submit(plan.stream, std::move(work));
  synchronize(plan.stream);

  if (source.array.batches == 1 && isInPlace(output))
    output.subFormat = input.subFormat == CUFFT_XT_FORMAT_INPLACE ? CUFFT_XT_FORMAT_INPLACE_SHUFFLED
                                                                  : CUFFT_XT_FORMAT_INPLACE;
  move(Way::Scatter, plan, output, to.data());
}

} // namespace cuweft::libs::fft
