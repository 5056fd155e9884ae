#include "libs/fft/plan.h"

#include "libs/fft/callbacks.h"

namespace cuweft::libs::fft {
namespace {

// An array with no gaps, which stands in for one that a callback reads or writes.
class Packed {
public:
  Packed(const Callback &callback, const Array &array, void *data, CUstream stream)
      : callback_(callback), array_(array), data_(data), stream_(stream) {
    if (!callback.function) return;
    free_ = CUWEFT_DRIVER(cuMemFreeAsync);
    require(CUWEFT_DRIVER(cuMemAllocAsync)(&start_, array.count() * array.elementBytes(), stream) ==
                CUDA_SUCCESS,
            CUFFT_ALLOC_FAILED);
  }
  Packed(const Packed &) = delete;
  Packed &operator=(const Packed &) = delete;
  ~Packed() {
    if (start_) free_(start_, stream_);
  }

  // What the transform is given.
  Operand operand() const {
    return start_ ? Operand{array_.packed(), start_} : Operand{array_, addressOf(data_)};
  }

  void runCallback() const {
    if (!start_) return;
    const auto &[embedding, stride, distance] = array_.layout;
    CallbackArguments arguments = {callback_.function,
                                   callback_.info,
                                   data_,
                                   start_,
                                   array_.count(),
                                   {{array_.sizes[2], stride},
                                    {array_.sizes[1], stride * embedding[2]},
                                    {array_.sizes[0], stride * embedding[2] * embedding[1]},
                                    {array_.batches, distance}}};
    void *parameters[] = {&arguments};
    constexpr unsigned kThreads = 128;
    require(CUWEFT_DRIVER(cuLaunchKernel)(callback_.kernel, (array_.count() - 1) / kThreads + 1, 1,
                                          1, kThreads, 1, 1, 0, stream_, parameters,
                                          nullptr) == CUDA_SUCCESS,
            CUFFT_EXEC_FAILED);
  }

private:
  const Callback &callback_;
  const Array array_;
  void *const data_;
  const CUstream stream_;
  decltype(&cuMemFreeAsync) free_ = nullptr;
  CUdeviceptr start_ = 0;
};

} // namespace

Callback &Plan::callback(cufftXtCallbackType type) {
  const bool isStore = type >= CUFFT_CB_ST_COMPLEX;
  const Array array = isStore ? transform->output(false) : transform->input(false);
  require(!array.part->isHalfWidth() && type == isStore * CUFFT_CB_ST_COMPLEX +
                                                    array.isReal * CUFFT_CB_LD_REAL +
                                                    (array.part->code == CUDA_R_64F),
          CUFFT_INVALID_TYPE);
  if (!devices.empty()) refuse("callbacks in plans for several devices");
  return isStore ? store : load;
}

void Plan::execute(void *input, void *output, int direction) const {
  require(devices.empty(), CUFFT_INVALID_PLAN);
  const bool isInverse = transform->isInverse(direction), isInPlace = input == output;
  require(direction == (isInverse ? CUFFT_INVERSE : CUFFT_FORWARD));
  require(output || store.function, CUFFT_EXEC_FAILED);
  const size_t workBytes = workArea ? transform->description().workBytes() : 0;
  require(!workBytes || *workArea, CUFFT_NO_WORKSPACE);
  requireContext();
  const Packed from(load, transform->input(isInPlace), input, stream);
  const Packed to(store, transform->output(isInPlace), output, stream);
  LibraryWork work = transform->work(from.operand(), to.operand(), isInverse);
  if (workBytes) work.regions.push_back({Region::Use::Write, addressOf(*workArea), workBytes});
  from.runCallback();
  submit(stream, std::move(work));
  to.runCallback();
}

} // namespace cuweft::libs::fft
