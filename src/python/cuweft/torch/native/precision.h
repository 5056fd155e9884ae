// A GPU's kernels add halves up as floats, and round once. Some of the CPU's round at every step,
// and its products of halves are slow as well. So those operators get floats.
#pragma once

#include <ATen/core/dispatch/Dispatcher.h>

#include <set>

namespace cuweft::pytorch {

inline bool accumulates(const c10::OperatorHandle &op) {
  static const std::set<std::string> names = {"aten::mm",
                                              "aten::addmm",
                                              "aten::bmm",
                                              "aten::baddbmm",
                                              "aten::addbmm",
                                              "aten::addmv",
                                              "aten::dot",
                                              "aten::convolution",
                                              "aten::_convolution",
                                              "aten::convolution_backward",
                                              "aten::embedding_dense_backward",
                                              "aten::native_layer_norm",
                                              "aten::native_layer_norm_backward",
                                              "aten::native_group_norm_backward"};
  return names.contains(op.operator_name().name);
}

// The means and deviations of a layer norm are floats on a GPU, whatever its input is.
inline bool staysFloat(const c10::OperatorHandle &op, size_t result) {
  return op.operator_name().name == "aten::native_layer_norm" && result > 0;
}

// Calls the CPU's kernel, whose arguments are on the stack from `first` on.
inline void callWithGpusPrecision(const c10::OperatorHandle &op, c10::Stack &stack, size_t first) {
  const auto call = [&] { op.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::CPU), &stack); };
  if (!accumulates(op)) return call();
  const c10::ScalarType narrow = stack[first].toTensor().scalar_type();
  if (narrow != c10::kHalf && narrow != c10::kBFloat16) return call();

  c10::Stack widened = stack;
  at::Tensor out;
  for (size_t at = first; at < stack.size(); ++at) {
    const c10::Argument &argument = op.schema().arguments()[at - first];
    if (!stack[at].isTensor() || !stack[at].toTensor().defined()) continue;
    const at::Tensor &tensor = stack[at].toTensor();
    if (!tensor.is_floating_point()) continue;
    // A mixture of types must stay an error.
    if (tensor.scalar_type() != narrow && argument.name() != "mean" && argument.name() != "rstd")
      return call();
    if (argument.is_out()) out = tensor;
    widened[at] = tensor.to(c10::kFloat);
  }
  stack = std::move(widened);
  call();
  for (size_t at = first; at < stack.size(); ++at) {
    const at::Tensor result = stack[at].toTensor();
    if (out.defined())
      stack[at] = out.resize_(result.sizes()).copy_(result);
    else if (result.defined() && !staysFloat(op, at - first))
      stack[at] = result.to(narrow);
  }
}

} // namespace cuweft::pytorch
