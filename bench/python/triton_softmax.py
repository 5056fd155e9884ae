"""A softmax over 4,096 rows of 781 floats."""

import torch
import triton
import triton.language as tl


@triton.jit
def softmax(x, out, width, BLOCK: tl.constexpr):
    inside = tl.arange(0, BLOCK) < width
    offsets = tl.program_id(0) * width + tl.arange(0, BLOCK)
    row = tl.load(x + offsets, mask=inside, other=-float("inf"))
    weights = tl.exp(row - tl.max(row, 0))
    tl.store(out + offsets, weights / tl.sum(weights, 0), mask=inside)


x = torch.randn(4096, 781, device="cpu" if triton.knobs.runtime.interpret else "cuda")
out = torch.empty_like(x)
softmax[(len(x),)](x, out, x.shape[1], BLOCK=1024)
assert torch.allclose(out, x.softmax(1), atol=1e-6)
