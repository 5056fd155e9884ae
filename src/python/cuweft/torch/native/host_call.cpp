#include "host_call.h"

#include "precision.h"
#include "random.h"

#include <ATen/Parallel.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/empty_strided.h>
#include <c10/core/CPUAllocator.h>
#include <c10/cuda/CUDAStream.h>

#include <algorithm>

namespace cuweft::pytorch {

abi::SubmitLibraryWork submitWork;

namespace {

using abi::Region;
using at::Tensor;
using Use = Region::Use;

void submit(cudaStream_t stream, abi::LibraryWork work) {
  C10_CUDA_CHECK(cudaError_t(submitWork(stream, work)));
}

// Exact for rows of a matrix. A view with more gaps than that gets all that it spans.
Region regionOf(const Tensor &tensor, Use use) {
  if (!tensor.numel()) return {};
  std::vector<std::pair<uint64_t, uint64_t>> steps; // In bytes, with their counts.
  for (int64_t axis = 0; axis < tensor.dim(); ++axis)
    if (tensor.size(axis) > 1 && tensor.stride(axis))
      steps.emplace_back(tensor.stride(axis) * tensor.itemsize(), tensor.size(axis));
  std::ranges::sort(steps);
  Region region{use, reinterpret_cast<uint64_t>(tensor.const_data_ptr()), tensor.itemsize()};
  uint64_t span = region.rowBytes;
  for (const auto [step, count] : steps) {
    span += step * (count - 1);
    if (region.rows == 1 && step <= region.rowBytes)
      region.rowBytes = span;
    else if (region.rows == 1)
      region.pitch = step, region.rows = count;
    else if (step == region.pitch * region.rows)
      region.rows *= count;
    else
      region.isPartial = true;
  }
  if (region.isPartial) region.rowBytes = span, region.rows = 1;
  return region;
}

template <class Change> c10::IValue withTensorsChanged(const c10::IValue &value, Change change) {
  if (value.isTensor()) return change(value.toTensor());
  if (!value.isTensorList() && !value.isOptionalTensorList()) return value;
  c10::impl::GenericList list(value.toList().elementType());
  for (const c10::IValue &element : value.toListRef())
    list.push_back(withTensorsChanged(element, change));
  return list;
}

// A GPU's kernels take these arguments from the host too.
bool mayBeOnHost(const c10::OperatorName &op, const c10::Argument &argument) {
  return op.name == "aten::copy_" || argument.name().ends_with("lengths") ||
         (argument.name() == "indices" && argument.type()->kind() == c10::TypeKind::ListType);
}

// Whether every element of an input counts for the result.
bool usesAllElements(const c10::OperatorHandle &op) {
  const std::string &name = op.operator_name().name;
  if (name == "aten::where" || name.starts_with("aten::masked_fill")) return false;
  return op.hasTag(at::Tag::pointwise) || op.hasTag(at::Tag::reduction) || name == "aten::equal" ||
         name == "aten::mm" || name == "aten::bmm";
}

class HostCall {
public:
  HostCall(const c10::OperatorHandle &op, c10::Stack &stack)
      : op_(op), stack_(stack), first_(stack.size() - op.schema().arguments().size()) {}

  void perform() {
    findOperands();
    const c10::DeviceGuard guard(*device_);
    device_ = guard.current_device();
    const cudaStream_t stream = c10::cuda::getCurrentCUDAStream();
    cudaStreamCaptureStatus capture{};
    C10_CUDA_CHECK(cudaStreamIsCapturing(stream, &capture));
    TORCH_CHECK_NOT_IMPLEMENTED(
        capture == cudaStreamCaptureStatusNone,
        "cuweft cannot capture PyTorch's own operators in a CUDA graph, and ", op_.operator_name(),
        " is one");
    chooseGenerator();
    work_.name = op_.operator_name().name;
    work_.run = [this](const abi::LibraryDevice &memory) { runKernel(memory); };
    submit(stream, std::move(work_));
    C10_CUDA_CHECK(cudaStreamSynchronize(stream));
    if (failure_) std::rethrow_exception(failure_);
    deliverResults(stream);
  }

private:
  struct Operand {
    Tensor onDevice;
    bool isWritten;
    Tensor onHost;
    const void *memory = nullptr; // That of onHost, as the kernel got it.
  };

  void useDevice(c10::Device device) {
    TORCH_CHECK(!device_ || *device_ == device || op_.operator_name().name == "aten::copy_",
                "Expected all tensors to be on the same device, but found at least two devices, ",
                *device_, " and ", device, "!");
    if (!device_ || device.is_cuda()) device_ = device;
  }

  void findOperands() {
    const bool usesAll = usesAllElements(op_);
    bool usesHost = false;
    for (size_t at = first_; at < stack_.size(); ++at) {
      const c10::Argument &argument = op_.schema().arguments()[at - first_];
      const bool isWritten = argument.alias_info() && argument.alias_info()->isWrite();
      withTensorsChanged(stack_[at], [&](const Tensor &tensor) {
        if (!tensor.defined()) return tensor;
        if (!tensor.is_cuda()) {
          usesHost |= (tensor.dim() || isWritten) && !mayBeOnHost(op_.operator_name(), argument);
          return tensor;
        }
        useDevice(tensor.device());
        operands_.push_back({tensor, isWritten});
        work_.regions.push_back(regionOf(tensor, !isWritten          ? Use::Read
                                                 : argument.is_out() ? Use::Write
                                                                     : Use::Update));
        work_.regions.back().mayBeUnwritten = !usesAll;
        return tensor;
      });
      if (!stack_[at].isDevice()) continue;
      if (!device_) device_ = stack_[at].toDevice();
      stack_[at] = c10::Device(c10::kCPU);
    }
    TORCH_CHECK(device_, "Expected a 'cpu' device type for generator but found 'cuda'");
    if (usesHost) useDevice(c10::kCPU);
  }

  void chooseGenerator() {
    const auto position = op_.schema().argumentIndexWithName("generator");
    if (position) {
      c10::IValue &argument = stack_[first_ + *position];
      argument = nextHostGenerator(argument.toOptional<at::Generator>(), *device_);
    } else if (op_.hasTag(at::Tag::nondeterministic_seeded)) {
      generator_ = nextHostGenerator({}, *device_);
    }
  }

  // Operands that overlap on the device share one storage on the host, so PyTorch notices that too.
  void makeAlias(Operand &operand, std::byte *data) {
    const Tensor &tensor = operand.onDevice;
    c10::Storage storage(c10::Storage::use_byte_size_t(), 0, c10::GetCPUAllocator(), true);
    for (const Operand &other : operands_) {
      if (!data || !other.memory || !other.onDevice.is_alias_of(tensor)) continue;
      if (other.onDevice.is_same(tensor)) {
        operand.onHost = other.onHost;
        operand.memory = other.memory;
        return;
      }
      storage = other.onHost.storage();
    }
    if (data && !storage.nbytes()) {
      storage.set_data_ptr_noswap({data - tensor.storage_offset() * tensor.itemsize(), c10::kCPU});
      storage.set_nbytes(tensor.storage().nbytes());
    }
    operand.memory = storage.data();
    operand.onHost = at::detail::make_tensor<c10::TensorImpl>(
        std::move(storage), c10::DispatchKeySet(c10::DispatchKey::CPU), tensor.dtype());
    operand.onHost.unsafeGetTensorImpl()->set_sizes_and_strides(tensor.sizes(), tensor.strides(),
                                                                data ? tensor.storage_offset() : 0);
    operand.onHost._set_conj(tensor.is_conj());
    operand.onHost._set_neg(tensor.is_neg());
  }

  // On any thread.
  void runKernel(const abi::LibraryDevice &memory) try {
    at::internal::lazy_init_num_threads();
    const c10::impl::ExcludeDispatchKeyGuard plain(
        c10::autograd_dispatch_keyset_with_ADInplaceOrView | c10::autocast_dispatch_keyset);
    size_t next = 0;
    for (size_t at = first_; at < stack_.size(); ++at)
      stack_[at] = withTensorsChanged(stack_[at], [&](const Tensor &tensor) {
        if (!tensor.defined() || !tensor.is_cuda()) return tensor;
        makeAlias(operands_[next], memory.data(next));
        return operands_[next++].onHost;
      });
    std::optional<DefaultGeneratorLoan> loan;
    if (generator_) loan.emplace(*generator_);
    callWithGpusPrecision(op_, stack_, first_);
  } catch (...) {
    failure_ = std::current_exception();
  }

  // As on a GPU, the results are there only once the stream has come this far.
  void deliverResults(cudaStream_t stream) {
    std::vector<Tensor> sources;
    abi::LibraryWork copies{op_.operator_name().name};
    const auto upload = [&](const Tensor &to, const Tensor &from) {
      copies.regions.push_back(regionOf(to, Use::Write));
      sources.push_back(from);
      return to;
    };
    const auto dense = [](const Tensor &tensor) {
      TORCH_CHECK_NOT_IMPLEMENTED(tensor.layout() == c10::kStrided && !tensor.is_quantized(),
                                  "cuweft lacks sparse and quantized tensors on the device");
      if (tensor._is_zerotensor()) return at::empty(tensor.sizes(), tensor.options()).zero_();
      const Tensor plain = tensor.resolve_conj().resolve_neg();
      return plain.is_non_overlapping_and_dense() ? plain : plain.contiguous();
    };

    for (const auto &[onDevice, isWritten, onHost, memory] : operands_) {
      if (!isWritten) continue;
      if (onHost.storage().data() == memory && onHost.sizes() == onDevice.sizes()) {
        if (memory)
          onDevice.unsafeGetTensorImpl()->set_sizes_and_strides(onHost.sizes(), onHost.strides());
        continue;
      }
      // The kernel has resized its out= argument.
      const Tensor result = dense(onHost).clone();
      onDevice.resize_(result.sizes())
          .unsafeGetTensorImpl()
          ->set_sizes_and_strides(result.sizes(), result.strides());
      upload(onDevice, result);
    }
    for (size_t at = first_; at < stack_.size(); ++at) {
      const bool isArgument = op_.schema().returns()[at - first_].alias_info();
      stack_[at] = withTensorsChanged(stack_[at], [&](const Tensor &result) {
        for (const Operand &operand : operands_)
          if (operand.isWritten && operand.onHost.is_same(result)) return operand.onDevice;
        if (!result.defined() || isArgument) return result;
        Tensor from = dense(result);
        for (const Operand &operand : operands_)
          if (from.is_alias_of(operand.onHost)) from = from.clone();
        return upload(
            at::empty_strided(from.sizes(), from.strides(), from.options().device(*device_)), from);
      });
    }
    if (sources.empty()) return;
    copies.run = [sources = std::move(sources)](const abi::LibraryDevice &memory) {
      for (size_t at = 0; at < sources.size(); ++at)
        if (memory.data(at))
          std::memcpy(memory.data(at), sources[at].const_data_ptr(), sources[at].nbytes());
    };
    submit(stream, std::move(copies));
  }

  const c10::OperatorHandle &op_;
  c10::Stack &stack_;
  const size_t first_; // Where the arguments start, and later the results.
  std::optional<c10::Device> device_;
  std::vector<Operand> operands_; // One for each of the work's regions.
  abi::LibraryWork work_;
  std::optional<at::Generator> generator_;
  std::exception_ptr failure_;
};

} // namespace

void callOnHost(const c10::OperatorHandle &op, c10::Stack *stack) {
  HostCall(op, *stack).perform();
}

} // namespace cuweft::pytorch
