"""Triton: a softmax over the rows of one of PyTorch's tensors."""

import torch
import triton
import triton.language as tl


@triton.jit
def softmax(x, out, width, BLOCK: tl.constexpr):
    columns = tl.arange(0, BLOCK)
    inside = columns < width
    offsets = tl.program_id(0) * width + columns
    row = tl.load(x + offsets, mask=inside, other=-float("inf"))
    weights = tl.exp(row - tl.max(row, 0))
    tl.store(out + offsets, weights / tl.sum(weights, 0), mask=inside)


x = torch.randn(100, 781, device="cuda")
out = torch.empty_like(x)
softmax[(100,)](x, out, 781, BLOCK=1024)
print("equal to PyTorch's:", torch.allclose(out, x.softmax(1), atol=1e-6))
