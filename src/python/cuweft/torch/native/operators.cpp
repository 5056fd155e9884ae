// Gives each of PyTorch's operators a kernel for the CPU device.
#include "host_call.h"

#include <ATen/EmptyTensor.h>
#include <ATen/core/CachingHostAllocator.h>
#include <ATen/detail/CUDAHooksInterface.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>

#include <set>

namespace cuweft::pytorch {
namespace {

using c10::DispatchKey;
using c10::DispatchKeySet;
using c10::OperatorHandle;
using c10::Stack;

// For what touches no element, or calls other operators to do so.
void callAsItIs(const OperatorHandle &op, Stack *stack) {
  op.redispatchBoxed(DispatchKeySet(DispatchKey::CPU), stack);
}

void refuse(const OperatorHandle &op, Stack *) {
  TORCH_CHECK_NOT_IMPLEMENTED(false, "cuweft lacks ", op.operator_name(),
                              ", which has only a kernel compiled for a GPU");
}

bool hasSameBytes(const at::Tensor &one, const at::Tensor &other) {
  return one.dtype() == other.dtype() && one.sizes() == other.sizes() &&
         one.is_conj() == other.is_conj() && one.is_neg() == other.is_neg() &&
         !other._is_zerotensor() && !one.is_alias_of(other) &&
         ((one.is_contiguous() && other.is_contiguous()) ||
          (one.strides() == other.strides() && one.is_non_overlapping_and_dense()));
}

// A plain copy stays one, so that it is asynchronous and unwritten bytes stay unwritten.
void copy(const OperatorHandle &op, Stack *stack) {
  const auto arguments = torch::jit::last(*stack, 3);
  const at::Tensor to = arguments[0].toTensor(), from = arguments[1].toTensor();
  const bool isBetweenDevices = to.is_cuda() && from.is_cuda() && to.device() != from.device();
  if (isBetweenDevices) c10::cuda::getCurrentCUDAStream(to.device().index()).synchronize();
  if (!hasSameBytes(to, from)) return callOnHost(op, stack);

  const c10::DeviceGuard guard(from.is_cuda() ? from.device() : to.device());
  const c10::cuda::CUDAStream stream = c10::cuda::getCurrentCUDAStream();
  if (to.numel())
    C10_CUDA_CHECK(cudaMemcpyAsync(to.mutable_data_ptr(), from.const_data_ptr(), to.nbytes(),
                                   cudaMemcpyDefault, stream));
  const bool isWithHost = to.is_cpu() || from.is_cpu();
  if (isBetweenDevices || (isWithHost && !arguments[2].toBool())) {
    stream.synchronize();
  } else if (at::HostAllocator *pinned = at::getHostAllocator(c10::kCUDA); pinned && isWithHost) {
    const c10::DataPtr &memory = (to.is_cpu() ? to : from).storage().data_ptr();
    pinned->record_event(memory.get(), memory.get_context(), stream);
  }
  torch::jit::drop(*stack, 2);
}

at::Tensor emptyStrided(c10::IntArrayRef sizes, c10::IntArrayRef strides,
                        std::optional<c10::ScalarType> type, std::optional<c10::Layout>,
                        std::optional<c10::Device> device, std::optional<bool> isPinned) {
  TORCH_CHECK(!isPinned.value_or(false), "Only dense CPU tensors can be pinned");
  const c10::DeviceGuard guard(device.value_or(c10::kCUDA));
  return at::detail::empty_strided_generic(sizes, strides, c10::GetAllocator(c10::kCUDA),
                                           DispatchKeySet(DispatchKey::CUDA),
                                           c10::dtype_or_default(type));
}

at::Tensor empty(c10::IntArrayRef sizes, std::optional<c10::ScalarType> type,
                 std::optional<c10::Layout>, std::optional<c10::Device> device,
                 std::optional<bool> isPinned, std::optional<c10::MemoryFormat> format) {
  TORCH_CHECK(!isPinned.value_or(false), "Only dense CPU tensors can be pinned");
  const c10::DeviceGuard guard(device.value_or(c10::kCUDA));
  return at::detail::empty_generic(sizes, c10::GetAllocator(c10::kCUDA),
                                   DispatchKeySet(DispatchKey::CUDA), c10::dtype_or_default(type),
                                   format);
}

// The CPU's kernel would copy the old elements itself, so the storage grows first.
void resize(const OperatorHandle &op, Stack *stack) {
  const auto arguments = torch::jit::last(*stack, 3);
  const at::Tensor &tensor = arguments[0].toTensor();
  const c10::Storage &storage = tensor.storage();
  const std::vector<int64_t> sizes = arguments[1].toIntVector();
  at::detail::check_size_nonnegative(sizes);
  const size_t bytes =
      at::detail::computeStorageNbytesContiguous(sizes, tensor.itemsize(), tensor.storage_offset());
  if (bytes > storage.nbytes() && storage.resizable()) {
    const c10::DeviceGuard guard(tensor.device());
    c10::DataPtr larger = storage.allocator()->allocate(bytes);
    if (storage.data())
      storage.allocator()->copy_data(larger.get(), storage.data(), storage.nbytes());
    storage.set_data_ptr_noswap(std::move(larger));
    storage.set_nbytes(bytes);
  }
  callAsItIs(op, stack);
}

at::Tensor &dropStorage(at::Tensor &tensor) { return tensor.set_(tensor.new_empty({0})); }

void recordStream(at::Tensor &tensor, c10::Stream stream) {
  c10::impl::getDeviceGuardImpl(c10::kCUDA)
      ->recordDataPtrOnStream(tensor.storage().data_ptr(), stream);
}

// These need no kernel on a GPU either, so the CUDA build keeps its own.
bool onlyDescribesMemory(const OperatorHandle &op) {
  static const std::set<std::string> names = {
      "aten::empty",         "aten::empty_strided", "aten::is_set_to", "aten::is_pinned",
      "aten::record_stream", "aten::resize_",       "aten::set_"};
  const auto &results = op.schema().returns();
  return names.contains(op.operator_name().name) || op.hasTag(at::Tag::inplace_view) ||
         (!results.empty() && results[0].alias_info() && !results[0].alias_info()->isWrite());
}

// Composite operators that would choose a GPU's kernels for a tensor on the device.
bool choosesByDevice(const OperatorHandle &op) {
  static const std::set<std::string> names = {"aten::convolution", "aten::_convolution",
                                              "aten::convolution_backward"};
  return names.contains(op.operator_name().name);
}

void install(torch::Library &library, const OperatorHandle &op) {
  const std::string name = c10::toString(op.operator_name());
  const auto use = [&](torch::CppFunction kernel, DispatchKey key = DispatchKey::CUDA) {
    library.impl(name.c_str(), torch::dispatch(key, std::move(kernel)));
  };
  const bool hasOwn = op.hasKernelForDispatchKey(DispatchKey::CUDA);
  const bool hasHosts = op.hasKernelForDispatchKey(DispatchKey::CPU);
  using Kernel = torch::CppFunction;
  if (name == "aten::copy_") return use(Kernel::makeFromBoxedFunction<copy>());
  if (onlyDescribesMemory(op)) {
    if (hasOwn) return;
    if (name == "aten::empty.memory_format") return use(Kernel(empty));
    if (name == "aten::empty_strided") return use(Kernel(emptyStrided));
    if (name == "aten::record_stream") return use(Kernel(recordStream));
    if (name == "aten::resize_") return use(Kernel::makeFromBoxedFunction<resize>());
    if (name == "aten::set_") return use(Kernel(dropStorage));
    if (hasHosts) use(Kernel::makeFromBoxedFunction<callAsItIs>());
  } else if (hasHosts || choosesByDevice(op)) {
    use(Kernel::makeFromBoxedFunction<callOnHost>());
  } else if (!op.hasComputedKernelForDispatchKey(DispatchKey::CPU)) {
    use(Kernel::makeFromBoxedFunction<refuse>());
  } else if (hasOwn) {
    use(Kernel::makeFromBoxedFunction<callAsItIs>());
    // Its own derivative would call another of the GPU's kernels.
    if (op.hasKernelForDispatchKey(DispatchKey::CompositeImplicitAutograd))
      use(Kernel::makeFromBoxedFunction<callAsItIs>(), DispatchKey::AutogradCUDA);
  }
}

} // namespace

extern "C" void cuweftInstallOperators(abi::SubmitLibraryWork submit) {
  submitWork = submit;
  // PyTorch warns of a kernel that replaces another.
  struct : c10::WarningHandler {
    void process(const c10::Warning &) override {}
  } silence;
  const c10::WarningUtils::WarningHandlerGuard guard(&silence);
  // The kernels stay for as long as it does.
  static auto &library =
      *new torch::Library(torch::Library::IMPL, "aten", std::nullopt, __FILE__, __LINE__);
  for (const c10::OperatorName &name : c10::Dispatcher::singleton().getAllOpNames())
    if (const auto op = c10::Dispatcher::singleton().findSchema(name);
        op && name.name.starts_with("aten::"))
      install(library, *op);
}

} // namespace cuweft::pytorch
