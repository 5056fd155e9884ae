"""PyTorch: an operator in CUDA C++. It is built at the first run, which takes half a minute."""

import torch
from torch.utils.cpp_extension import load_inline

SOURCE = r"""
#include <ATen/core/Tensor.h>
#include <ATen/ops/empty_like.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>

__global__ void square(const float *in, float *out, long count) {
  long i = blockIdx.x * long(blockDim.x) + threadIdx.x;
  if (i < count) out[i] = in[i] * in[i];
}

at::Tensor squared(const at::Tensor &given) {
  at::Tensor in = given.contiguous(), out = at::empty_like(in);
  square<<<in.numel() / 256 + 1, 256, 0, c10::cuda::getCurrentCUDAStream()>>>(
      in.const_data_ptr<float>(), out.data_ptr<float>(), in.numel());
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return out;
}

TORCH_LIBRARY(example, library) { library.def("squared(Tensor x) -> Tensor"); }
TORCH_LIBRARY_IMPL(example, CUDA, library) { library.impl("squared", squared); }
"""
load_inline("example", "", SOURCE, is_python_module=False, no_implicit_headers=True)

print(torch.ops.example.squared(torch.arange(5.0, device="cuda")))
